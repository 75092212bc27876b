// Sources: docs.stripe.com/search, /api/pagination and /api/pagination/search.
import type { Reply } from './reply.ts'
import { type StripeParams, toForm } from './stripe-form.ts'
import { hasFailed, type Resource, type StripeObject, toResult } from './stripe-reply.ts'

export const KEY_FIELD = 'certeza_key'

const PAGE_SIZE = 100
const MOST_PAGES = 20
const LIST_FILTERS = { payment_intents: ['customer'], refunds: ['payment_intent', 'charge'] }

/** `get` resolves only with a success. */
export async function findByKey(
  get: (path: string) => Promise<Reply>,
  resource: Resource,
  params: StripeParams,
  key: string,
): Promise<StripeObject[]> {
  const all = await readPages(get, ...whereToLook(resource, params, key))
  const ours = all.filter((object) => object.metadata?.[KEY_FIELD] === key)
  const done = ours.filter((object) => !hasFailed(resource, params, object))
  const [failed] = ours
  if (done.length === 0 && failed) {
    // Not an empty answer: whoever settles the doubt needs to hear of this object.
    throw new Error(
      `Stripe holds ${failed.id} for this key, but its status is ${failed.status}. ` +
        'Check it at Stripe, then confirm the effect or declare it not started.',
    )
  }
  return done.map(toResult)
}

/** Lists do not lag but cannot filter by metadata. Search can, but lags and leaves out refunds. */
function whereToLook(
  resource: Resource,
  params: StripeParams,
  key: string,
): [path: string, query: StripeParams] {
  const filter = LIST_FILTERS[resource].find((name) => params[name])
  if (filter) return [resource, { [filter]: params[filter] }]
  if (resource === 'refunds') return [resource, {}]
  const quoted = key.replace(/["\\]/g, '\\$&')
  return [`${resource}/search`, { query: `metadata["${KEY_FIELD}"]:"${quoted}"` }]
}

async function readPages(
  get: (path: string) => Promise<Reply>,
  path: string,
  query: StripeParams,
): Promise<StripeObject[]> {
  const objects: StripeObject[] = []
  let cursor: StripeParams = {}
  for (let page = 0; page < MOST_PAGES; page++) {
    const { body } = await get(`${path}?${toForm({ ...query, limit: PAGE_SIZE, ...cursor })}`)
    if (!Array.isArray(body?.data)) throw new Error(`Stripe's answer to ${path} is not a list`)
    objects.push(...body.data)
    if (!body.has_more) break
    cursor = body.next_page ? { page: body.next_page } : { starting_after: objects.at(-1)?.id }
  }
  // Stopping short is safe: lists come newest first, and an empty answer proves nothing here.
  return objects
}
