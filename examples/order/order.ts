import { Cancelled, type Duration, StepError, workflow } from 'certeza'
import { httpEffect, stripeEffect } from 'certeza/connectors'
import { z } from 'zod'

export interface Order {
  id: string
  cents: number
  customer: string
  paymentMethod: string
  address: string
  /** How long the customer may still cancel. */
  holdFor: Duration
}

export interface Settings {
  stripe: { secretKey: string; baseUrl: string }
  carrierUrl: string
}

/** Charges, waits, then ships. The money goes back only if it is certain that nothing shipped. */
export function orderFlow({ stripe, carrierUrl }: Settings) {
  const charge = stripeEffect({
    ...stripe,
    name: 'stripe.charge',
    resource: 'payment_intents',
    params: (order: Order) => ({
      amount: order.cents,
      currency: 'eur',
      customer: order.customer,
      payment_method: order.paymentMethod,
      payment_method_types: ['card'],
      confirm: true,
      // A card that asks for authentication is declined, instead of left half paid.
      error_on_requires_action: true,
      metadata: { order: order.id },
    }),
  })

  const refund = stripeEffect({ ...stripe, name: 'stripe.refund', resource: 'refunds' })

  // This carrier promises nothing, so a lost reply goes to a person. If yours keeps keys or can be
  // asked, add `contract` or `lookup`, and the engine settles the doubt.
  const ship = httpEffect<Order, { id: string }>({
    name: 'carrier.create-shipment',
    url: `${carrierUrl}/shipments`,
    body: ({ id, address }) => ({ order: id, address }),
    // The workflow needs the id, so whoever confirms a doubt must give it.
    output: z.object({ id: z.string().min(1) }),
  })

  const order = workflow({ name: 'order' }, async (ctx, input: Order) => {
    // Inside `cleanup`, a cancellation waits for the effect's outcome, so we know what to undo.
    const payment = await ctx.cleanup(() => ctx.effect('charge', charge, input))
    try {
      await ctx.sleep('hold', input.holdFor)
      const shipment = await ctx.cleanup(() => ctx.effect('ship', ship, input))
      return { payment: payment.id, shipment: shipment.id }
    } catch (error) {
      // StepError means that the shipment did not happen. EffectInDoubt is not one: it may have.
      if (error instanceof StepError || error instanceof Cancelled) {
        await ctx.cleanup(() => ctx.effect('refund', refund, { payment_intent: payment.id }))
      }
      throw error
    }
  })

  return { order, effects: [charge, refund, ship] }
}
