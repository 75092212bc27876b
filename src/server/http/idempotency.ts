import { sortedJson } from '../../core/sorted-json.ts'
import type { Sql } from '../../store/database.ts'
import { hashOf, Secrets } from '../secrets.ts'
import { toJson } from './json.ts'
import { Problem } from './problem.ts'

const KEPT_FOR = '24 hours'

/** Thrown to leave a handler whose request has been answered before. */
export class Repeated extends Error {
  readonly json: string

  constructor(json: string) {
    super('This request has been answered before')
    this.json = json
  }
}

export interface Keyed {
  tenant: string
  key: string
  /** All that makes it the same request. */
  request: unknown
  /** The caller's secret, if only the same caller may be given the response again. */
  sealWith: string | undefined
}

/** The draft standard quotes the value, and most clients do not. */
export function idempotencyKeyOf({ headers }: Request): string | undefined {
  const key = headers.get('idempotency-key')?.replace(/^"(.*)"$/, '$1')
  if (key === undefined || /^[ -~]{1,255}$/.test(key)) return key
  throw new Problem('malformed', 'Idempotency-Key must be 1 to 255 printable ASCII characters.')
}

/**
 * Does `work` unless the key has been used. The key and the response are written in the work's own
 * transaction, so no crash can keep one without the other, and a twin in flight waits for its end.
 */
export async function once<Result>(
  sql: Sql,
  { tenant, key, request, sealWith }: Keyed,
  work: () => Promise<Result>,
): Promise<Result> {
  const fingerprint = hashOf(sortedJson([request, sealWith]))
  const secrets = sealWith === undefined ? undefined : new Secrets([`${sealWith} ${key}`])
  const claimed = await sql.rows(
    `INSERT INTO certeza.idempotency_keys AS k VALUES ($1, $2, $3, NULL, certeza.now() + interval '${KEPT_FOR}')
     ON CONFLICT (tenant, key) DO UPDATE SET fingerprint = excluded.fingerprint, expires_at = excluded.expires_at
     WHERE k.expires_at <= certeza.now() RETURNING true`,
    [tenant, key, fingerprint],
  )
  if (claimed.length === 0) {
    const [earlier] = await sql.rows<{ response: string }>(
      'SELECT response FROM certeza.idempotency_keys WHERE tenant = $1 AND key = $2 AND fingerprint = $3',
      [tenant, key, fingerprint],
    )
    if (earlier) throw new Repeated(secrets?.unseal(earlier.response) ?? earlier.response)
    throw new Problem(
      'key_reused',
      'This Idempotency-Key was used for a different request. Use a new key for a new request.',
    )
  }
  const result = await work()
  const json = toJson(result)
  await sql.rows(
    'UPDATE certeza.idempotency_keys SET response = $3 WHERE tenant = $1 AND key = $2',
    [tenant, key, secrets?.seal(json) ?? json],
  )
  return result
}
