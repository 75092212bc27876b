import { resolve } from 'node:path'
import { unescape as percentDecode } from 'node:querystring'
import { type Duration, toTimerMs } from '../../core/duration.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkText, suggestion } from '../../core/options.ts'

interface Credentials {
  accessKeyId: string
  secretAccessKey: string
  sessionToken?: string
}

export interface S3Location {
  bucket: string
  /** The bucket's own address, ending in a slash. */
  url: string
  /** Empty, or ending in a slash. */
  prefix: string
  region: string
  credentials: Credentials
  timeoutMs: number
}

export type Location = { folder: string } | S3Location

const SETTINGS = ['endpoint', 'region', 'timeout']
const ESCAPE = 'percent-encode any /, ? or # in its secret'

export function parseLocation(location: string): Location {
  if (typeof location !== 'string') throw badLocation('is not text')
  // A mistyped URL must not become a folder, which only this host would see.
  if (/:\/\/|^\s*s3:/i.test(location)) return parseS3(location)
  return { folder: resolve(checkText('The blobs option', location, 4096)) }
}

function parseS3(location: string): S3Location {
  if (!/^\s*s3:\/\//i.test(location)) throw badLocation('is a URL that does not begin with s3://')
  const url = URL.parse(location)
  if (!url || url.hash || /@/.test(url.pathname)) throw badLocation(`is not a valid URL; ${ESCAPE}`)
  const bucket = url.host
  if (!/^[A-Za-z0-9][\w.-]{2,62}$/.test(bucket)) {
    throw badLocation('does not name a bucket after s3://; the server goes in ?endpoint=')
  }
  const prefix = `${url.pathname}/`.replace(/\/+/g, '/').slice(1)
  if (!/^[\w./=-]{0,129}$/.test(prefix)) {
    throw badLocation('needs a prefix of up to 128 ASCII letters, digits and . _ - = /')
  }
  const { endpoint, region, timeout } = settingsOf(url)
  if (!/^[\w-]{1,64}$/.test(region)) throw badLocation('needs a region such as eu-west-1')
  return {
    bucket,
    url: endpoint === undefined ? awsUrl(bucket, region) : endpointUrl(endpoint, bucket),
    prefix,
    region,
    timeoutMs: toTimerMs('The timeout of the blobs option', timeout as Duration, 1000),
    credentials: credentialsOf(url),
  }
}

function settingsOf(url: URL): { endpoint?: string; region: string; timeout: string } {
  const { searchParams: given } = url
  for (const name of given.keys()) {
    if (!SETTINGS.includes(name)) {
      throw badLocation(`takes only ${SETTINGS.join(', ')} after ?`, suggestion(name, SETTINGS))
    }
    if (given.getAll(name).length > 1) throw badLocation(`gives ${name} twice`)
  }
  return {
    endpoint: given.get('endpoint') ?? env('AWS_ENDPOINT_URL_S3') ?? env('AWS_ENDPOINT_URL'),
    region: given.get('region') ?? env('AWS_REGION') ?? env('AWS_DEFAULT_REGION') ?? 'us-east-1',
    timeout: given.get('timeout') ?? '30s',
  }
}

function awsUrl(bucket: string, region: string): string {
  const host = `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`
  // AWS's certificate covers one label before the host, so a name with dots goes in the path.
  return /^[a-z0-9-]+$/.test(bucket) ? `https://${bucket}.${host}/` : `https://${host}/${bucket}/`
}

function endpointUrl(endpoint: string, bucket: string): string {
  const url = URL.parse(endpoint)
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw badLocation('needs an endpoint such as https://host:9000, with no credentials or query')
  }
  return `${url.href.replace(/\/+$/, '')}/${bucket}/`
}

function credentialsOf({ username, password }: URL): Credentials {
  const credentials =
    username || password
      ? { accessKeyId: percentDecode(username), secretAccessKey: percentDecode(password) }
      : {
          accessKeyId: env('AWS_ACCESS_KEY_ID') ?? '',
          secretAccessKey: env('AWS_SECRET_ACCESS_KEY') ?? '',
          sessionToken: env('AWS_SESSION_TOKEN'),
        }
  if (!credentials.accessKeyId || !credentials.secretAccessKey) {
    throw badLocation(
      'lacks an access key or its secret',
      ' Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or write s3://KEY:SECRET@bucket.',
    )
  }
  // Otherwise the error about a bad header would quote them.
  if (/[^ -~]/.test(Object.values(credentials).join(''))) {
    throw badLocation('has credentials with a line break or a character outside ASCII')
  }
  return credentials
}

function env(name: string): string | undefined {
  return process.env[name]?.trim() || undefined
}

// The text is never shown: any part of a malformed URL may be its secret.
function badLocation(fault: string, hint = ''): CertezaError {
  return new CertezaError(
    'invalid_option',
    `The blobs option ${fault}.${hint} ` +
      'It takes a folder, or s3://bucket/prefix?endpoint=https://host&region=name.',
  )
}
