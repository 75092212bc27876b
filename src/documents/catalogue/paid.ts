import { setTimeout as sleep } from 'node:timers/promises'
import { toError } from '../../core/errors.ts'
import { CertezaError, type Effect, effect, NotStarted, Rejected } from '../../index.ts'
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
    async send({ content: id, address }, { tenant, key, fetch, abortSignal }) {
      const content = open(tenant, id)
      const { timeoutMs, call } = await beforeSending(async () => {
        const order = await getJson<Order>(content.blobs, orderKey(address))
        return { timeoutMs: order.timeoutMs, call: await prepareCall(entry, content, order) }
      })
      const signal = timeoutMs
        ? AbortSignal.any([abortSignal, AbortSignal.timeout(timeoutMs)])
        : abortSignal
      const result = await call({
        ...{ tenant, key, abortSignal: signal, unsent: beforeSending },
        fetch: (url, init) => fetch(url, { signal, ...init }),
      })
      await keepPaidFor(content, address, result, abortSignal)
      return STORED
    },
    // A worker may die between storing the result and recording that it did.
    lookup: async ({ content, address }, { tenant }) =>
      (await open(tenant, content).blobs.has(address)) ? [STORED] : [],
  })
}

/** Our own failures ahead of the call are evidence that nothing was bought. */
async function beforeSending<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (cause) {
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
      const isAway = error instanceof CertezaError && error.code === 'blobs_unavailable'
      if (!isAway || signal.aborted) throw error
    }
    await sleep(1000)
  }
}
