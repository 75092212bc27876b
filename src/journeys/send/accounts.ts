import type { SmtpServer } from '../../connectors/smtp.ts'
import { toFailure } from '../../connectors/smtp-failure.ts'
import { parseSmtpUrl } from '../../connectors/smtp-url.ts'
import { checkAccount, type TwilioAccount } from '../../connectors/twilio-request.ts'
import { toError } from '../../core/errors.ts'
import type { Host } from '../../server/module.ts'
import type { StoredChannel } from '../store/channels.ts'

const TEST_TIMEOUT_MS = 15_000
const SECURITY = { tls: '', starttls: 'requireTLS=true', none: 'ignoreTLS=true' }

export const credentialOf = ({ secrets }: Host, { sealed }: StoredChannel): string =>
  sealed === null ? '' : secrets.unseal(sealed)

export function smtpServerOf(host: Host, channel: StoredChannel<'smtp'>): SmtpServer {
  const { port, security = port === 465 ? 'tls' : undefined, user, maxConnections } = channel
  const login = user
    ? `${encodeURIComponent(user)}:${encodeURIComponent(credentialOf(host, channel))}@`
    : ''
  const query = [
    security && SECURITY[security],
    maxConnections && `maxConnections=${maxConnections}`,
  ]
  const scheme = security === 'tls' ? 'smtps' : 'smtp'
  return {
    url: `${scheme}://${login}${channel.host}${port ? `:${port}` : ''}?${query.filter(Boolean).join('&')}`,
    guard: host.guard,
  }
}

export function twilioAccountOf(host: Host, channel: StoredChannel<'twilio'>): TwilioAccount {
  const { accountSid, baseUrl } = channel
  return { accountSid, baseUrl, authToken: credentialOf(host, channel), guard: host.guard }
}

/** Logs in and sends nothing. Gives what went wrong, or null. */
export async function testChannel(host: Host, channel: StoredChannel): Promise<Error | null> {
  const abortSignal = AbortSignal.timeout(TEST_TIMEOUT_MS)
  try {
    if (channel.type === 'smtp') await testSmtp(smtpServerOf(host, channel), abortSignal)
    else if (channel.type === 'twilio') await testTwilio(host, channel, abortSignal)
    else credentialOf(host, channel)
    return null
  } catch (error) {
    return toError(error)
  }
}

async function testSmtp(server: SmtpServer, abortSignal: AbortSignal): Promise<void> {
  const { Session } = await import('../../connectors/smtp-session.ts')
  const settings = parseSmtpUrl('The mail server', server.url)
  const session = new Session()
  await session.open(settings, server, abortSignal).catch((error: unknown) => {
    throw toFailure(toError(error), 'opening', settings)
  })
  session.rest(() => {})
}

async function testTwilio(
  host: Host,
  channel: StoredChannel<'twilio'>,
  signal: AbortSignal,
): Promise<void> {
  const { accountSid, authToken, api } = checkAccount('The account', twilioAccountOf(host, channel))
  const reply = await host.guard.fetch(`${api}/2010-04-01/Accounts/${accountSid}.json`, {
    headers: { authorization: `Basic ${btoa(`${accountSid}:${authToken}`)}` },
    signal,
  })
  await reply.body?.cancel()
  if (reply.ok) return
  const advice = reply.status === 401 ? '. Check the account SID and the auth token' : ''
  throw new Error(`Twilio answered ${reply.status}${advice}.`)
}
