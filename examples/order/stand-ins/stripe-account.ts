// The objects of a stand-in Stripe account, after docs.stripe.com/api and /search.
import type { Answer } from './serve.ts'

export interface Stored {
  id: string
  object: 'payment_intent' | 'refund'
  status: string
  amount: number
  metadata: Record<string, string>
  [field: string]: unknown
}

export function refusal(status: number, message: string, more: object = {}): Answer {
  return { status, json: { error: { type: 'invalid_request_error', message, ...more } } }
}

export class Account {
  /** Oldest first. */
  readonly objects: Stored[] = []
  #searchable: Stored[] = []

  /** Search lags: it shows an object only once this has been called. */
  index(): void {
    this.#searchable = [...this.objects]
  }

  /** Payments and refunds that moved money. */
  succeeded(kind: Stored['object']): Stored[] {
    return this.objects.filter(({ object, status }) => object === kind && status === 'succeeded')
  }

  createPaymentIntent(form: URLSearchParams): Answer {
    const isConfirmed = form.get('confirm') === 'true'
    const isDeclined = form.get('payment_method') === 'pm_card_chargeDeclined'
    const intent = this.#add('pi', form, {
      object: 'payment_intent',
      status: isConfirmed && !isDeclined ? 'succeeded' : 'requires_payment_method',
      amount: Number(form.get('amount')),
      currency: form.get('currency'),
      customer: form.get('customer'),
      client_secret: `pi_secret_${this.objects.length}`,
    })
    if (!isConfirmed || !isDeclined) return { status: 200, json: intent }
    return refusal(402, 'The card was declined.', {
      type: 'card_error',
      code: 'card_declined',
      decline_code: 'generic_decline',
      payment_intent: intent,
    })
  }

  createRefund(form: URLSearchParams): Answer {
    const id = form.get('payment_intent')
    const intent = this.succeeded('payment_intent').find((each) => each.id === id)
    if (!intent) return refusal(400, 'No such payment intent.', { code: 'resource_missing' })
    const earlier = this.succeeded('refund').filter((each) => each.payment_intent === id)
    const remaining = earlier.reduce((rest, each) => rest - each.amount, intent.amount)
    const amount = Number(form.get('amount') ?? remaining)
    if (remaining === 0 || amount > remaining) {
      return refusal(400, 'That much has already been refunded.', {
        code: 'charge_already_refunded',
      })
    }
    const refund = this.#add('re', form, {
      object: 'refund',
      status: 'succeeded',
      amount,
      currency: intent.currency,
      payment_intent: id,
    })
    return { status: 200, json: refund }
  }

  list(kind: Stored['object'], query: URLSearchParams): Answer {
    const filter = kind === 'refund' ? 'payment_intent' : 'customer'
    const all = this.objects
      .filter((each) => each.object === kind)
      .filter((each) => !query.has(filter) || each[filter] === query.get(filter))
      .reverse()
    const from = all.findIndex(({ id }) => id === query.get('starting_after')) + 1
    const to = from + Math.min(Number(query.get('limit') ?? 10), 100)
    const json = { object: 'list', data: all.slice(from, to), has_more: to < all.length }
    return { status: 200, json }
  }

  search(query: URLSearchParams): Answer {
    const [, name, value] = /^metadata\["(\w+)"\]:(".*")$/.exec(query.get('query') ?? '') ?? []
    if (!name || !value) return refusal(400, 'The query is not valid.')
    const data = this.#searchable.filter(
      (each) => each.object === 'payment_intent' && each.metadata[name] === JSON.parse(value),
    )
    return {
      status: 200,
      json: { object: 'search_result', data, has_more: false, next_page: null },
    }
  }

  #add(
    prefix: string,
    form: URLSearchParams,
    fields: Pick<Stored, 'object' | 'status' | 'amount'> & Record<string, unknown>,
  ): Stored {
    const metadata = Object.fromEntries(
      [...form]
        .filter(([name]) => name.startsWith('metadata['))
        .map(([name, value]) => [name.slice('metadata['.length, -1), value]),
    )
    const stored = { id: `${prefix}_${this.objects.length + 1}`, metadata, ...fields }
    this.objects.push(stored)
    return stored
  }
}
