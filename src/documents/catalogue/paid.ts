import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { describeMs } from '../../core/duration.ts'
import { toError } from '../../core/errors.ts'
import { signalOf } from '../../engine/effects/fetch-message.ts'
import { CertezaError, type Effect, effect, NoCapacity, NotStarted, Rejected } from '../../index.ts'
import { isStorageAway } from '../../store/faults.ts'
import { DocumentFault } from '../model/faults.ts'
import { getJson, putJson } from '../store/blobs.ts'
import type { Content } from '../store/contents.ts'
import type { Entry } from './entry.ts'
import { prepareCall, type Request } from './results.ts'

/** Equal in every run that wants the result, as the input of a shared intent must be. */
export interface Purchase {
  content: string
  address: string
}

const STORED = { stored: true }
type Receipt = typeof STORED

/** A person's word cannot stand in for the answer, and a confirmed call could never be made again. */
const NO_PROOF = z.custom<Receipt>(
  () => false,
  'Confirming cannot bring back the answer, which the document needs. Authorize a new call, or abandon this one',
)

export type PaidEffect = Effect<Purchase, Receipt>

type Order = Request & { timeoutMs: number | undefined }

const orderKey = (address: string): string => `${address}-order`

/** Leaves what is to be bought in a blob, since an effect's input is stored in the database. */
export async function placeOrder(content: Content, address: string, order: Order): Promise<void> {
  await putJson(content.blobs, orderKey(address), order)
}

export function paidEffect(
  entry: Entry,
  terms: NonNullable<Entry['paid']>,
  open: (tenant: string, content: string) => Content,
): PaidEffect {
  const { keyLifetime, repeatInDoubt, timeout } = terms
  return effect<Purchase, Receipt>({
    name: `documents.${entry.name}`,
    ...{ timeout, repeatInDoubt, contract: { keyLifetime }, capacity: entry.options.capacity },
    // Beyond replays, the workflow retries, since each pipeline has its own policy.
    retry: { attempts: keyLifetime === undefined ? 1 : 3 },
    output: NO_PROOF,
    async send({ content: id, address }, { tenant, key, fetch, abortSignal }) {
      const content = open(tenant, id)
      // It may be there from an attempt whose worker died, or whose answer came late.
      if (await beforeSending(() => content.blobs.has(address))) return STORED
      const { timeoutMs, call } = await beforeSending(async () => {
        const order = await getJson<Order>(content.blobs, orderKey(address))
        return { timeoutMs: order.timeoutMs, call: await prepareCall(entry, content, order) }
      })
      const signal = shortened(abortSignal, timeoutMs)
      const result = await call({
        ...{ tenant, key, abortSignal: signal, unsent: beforeSending },
        fetch: (url, init = {}) => {
          const own = signalOf(url, init)
          return fetch(url, { ...init, signal: own ? AbortSignal.any([signal, own]) : signal })
        },
      })
      await keepPaidFor(content, address, result, abortSignal)
      return STORED
    },
    // A worker may die between storing the result and recording that it did.
    lookup: async ({ content, address }, { tenant }) =>
      (await open(tenant, content).blobs.has(address)) ? [STORED] : [],
  })
}

/** Not `AbortSignal.timeout`, which Node 20 may collect before it fires. An attempt always ends in an abort. */
function shortened(attempt: AbortSignal, timeoutMs: number | undefined): AbortSignal {
  if (timeoutMs === undefined || attempt.aborted) return attempt
  const controller = new AbortController()
  const timer = setTimeout(() => {
    controller.abort(new CertezaError('timeout', `No answer came within ${describeMs(timeoutMs)}`))
  }, timeoutMs)
  attempt.addEventListener('abort', () => {
    clearTimeout(timer)
    controller.abort(attempt.reason)
  })
  return controller.signal
}

/** Our own failures ahead of the call are evidence that nothing was bought. */
async function beforeSending<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (cause) {
    // Like a provider with no room, it spends no attempt.
    if (isStorageAway(cause)) {
      throw Object.assign(new NoCapacity({ retryAfter: '5s', cause }), { message: cause.message })
    }
    const Refusal = cause instanceof DocumentFault ? Rejected : NotStarted
    throw new Refusal(toError(cause).message, { cause })
  }
}

/** The answer exists only in this process, so a blob store that is away is waited for. */
async function keepPaidFor(
  content: Content,
  address: string,
  result: unknown,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    try {
      return void (await putJson(content.blobs, address, result))
    } catch (error) {
      if (!isStorageAway(error) || signal.aborted) throw error
    }
    await sleep(1000)
  }
}
