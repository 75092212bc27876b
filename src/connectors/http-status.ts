import type { Meaning, Reply } from './reply.ts'

// RFC 9110 §15.5, RFC 6585 and RFC 8470. Only a status that refuses the request as it stands is
// evidence. These are left out, and so are unknown:
//   3xx  often follows a write that succeeded
//   406  some frameworks give it after the work, when they cannot render the result
//   408  servers also use it for a handler that ran out of time
//   409  an earlier request with this key may be in progress, or done
//   5xx  a proxy gives 502, 503 or 504 when the receiver's answer is lost
const REJECTED = new Set([
  400, 401, 402, 403, 404, 405, 407, 410, 411, 412, 413, 414, 415, 422, 428, 431, 451,
])
const NOT_STARTED = new Set([421, 425, 429])
const MULTI_STATUS = 207

export function usualMeaning({ status, unreadable }: Reply): Meaning {
  if (NOT_STARTED.has(status)) return 'not_started'
  if (REJECTED.has(status)) return 'rejected'
  // A success without its result stays a doubt, so that a replay or a lookup can fetch the result.
  return status < 300 && status !== MULTI_STATUS && !unreadable ? 'confirmed' : 'unknown'
}
