import { setTimeout as sleep } from 'node:timers/promises'
import { seeded } from '../../bench/invoices/random.js'
import { TENANTS } from '../terms.js'
import { fileDossier, openLender, planDossier } from './dossiers.js'
import { checkIn, openHotel, planGuest } from './guests.js'
import { parcelsOf, placeOrder, planOrder } from './orders.js'

const MOST_IN_FLIGHT = 40
/** Of parcels that have been ordered and not shipped. */
const MOST_BEHIND = 1500

/** The customers. Its three lists say what they asked for, and what was acknowledged. */
export class Load {
  orders = []
  guests = []
  dossiers = []
  /** The runs asked for: one for each submission, and for each part of an order. */
  runs = 0
  #submitted = 0
  #parcels = 0
  #client
  #carriers
  #seed

  constructor(client, carriers, seed) {
    this.#client = client
    this.#carriers = carriers
    this.#seed = seed
  }

  async setUp() {
    for (const tenant of TENANTS) {
      await openHotel(this.#client, tenant)
      await openLender(this.#client, tenant, `${this.#carriers.url}/webhooks`)
    }
  }

  /** Asks for `perSecond` runs at most, for as long as `wanted()`, and waits for every answer. */
  async feed(perSecond, wanted, onRefusal) {
    const inFlight = new Set()
    let dueAt = performance.now()
    while (wanted()) {
      await sleep(20)
      // After an outage it catches up, but by no more than a few seconds' worth.
      dueAt = Math.max(dueAt, performance.now() - 5000)
      while (dueAt < performance.now() && inFlight.size < MOST_IN_FLIGHT && !this.#isFarAhead()) {
        const before = this.runs
        const submitting = this.#submit(this.#submitted++)
          .catch(onRefusal)
          .then(() => inFlight.delete(submitting))
        inFlight.add(submitting)
        dueAt += ((this.runs - before) * 1000) / perSecond
      }
    }
    await Promise.all(inFlight)
  }

  #isFarAhead() {
    return this.#parcels - this.#carriers.shipments.length > MOST_BEHIND
  }

  #submit(n) {
    const random = seeded(`${this.#seed}:${n}`)
    const tenant = random.pick(TENANTS)
    const add = (list, plan) => list[list.push({ tenant, ...plan }) - 1]
    this.runs++
    if (n % 200 === 7)
      return fileDossier(
        this.#client,
        add(this.dossiers, planDossier(this.dossiers.length, random)),
      )
    if (n % 20 === 3) return checkIn(this.#client, add(this.guests, planGuest(n)))
    const order = add(this.orders, planOrder(n, random))
    this.runs += order.input.parts?.length ?? 0
    this.#parcels += parcelsOf(order)
    return placeOrder(this.#client, order)
  }
}
