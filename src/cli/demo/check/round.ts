import { setTimeout as sleep } from 'node:timers/promises'
import type { EffectInfo, Engine } from '../../../index.ts'
import { type Carrier, startCarrier } from '../carrier.ts'
import type { Order, Scenario, Shipping } from './scenarios.ts'
import { LOST_AFTER_SHIPPING, LOST_BEFORE_SHIPPING, ORDERS } from './story.ts'

/** A scenario with its own carrier, listening. */
export interface Round extends Shipping {
  scenario: Scenario
  carrier: Carrier
}

/** Shipments, duplicates and missing orders are counted in the carrier's books. */
export interface Count {
  shipments: number
  duplicates: number
  missing: number
  completed: number
  doubts: number
}

export interface Resolution {
  order: number
  /** Why the engine asked a person. */
  why: string
  /** The shipment that the person found, if any. */
  found: string | undefined
}

export interface Figures {
  lost: number
  lostButShipped: number
  /** Once the engine had done all that it safely could. */
  alone: Count
  resolutions: Resolution[]
  final: Count
}

export interface Watcher {
  signal?: AbortSignal
  onProgress?(completed: number): void
}

// A lone process has nobody to hand over to, and a lease that lapsed under load would add doubts.
export const WORK = { concurrency: 50, lease: '10m' } as const

const POLL_MS = 100
const MOST_POLLS_AT_A_STANDSTILL = 1200

export async function prepareRound(scenario: Scenario): Promise<Round> {
  const carrier = await startCarrier(scenario.offer)
  for (const order of LOST_AFTER_SHIPPING) carrier.toLose.set(order, { shipped: true })
  for (const order of LOST_BEFORE_SHIPPING) carrier.toLose.set(order, { shipped: false })
  return { scenario, carrier, ...scenario.shipping(`ship-${scenario.name}`, carrier.url) }
}

/** Places every order, waits for the engine, and then plays the person whom it asks. */
export async function playRound(
  engine: Engine,
  { workflow, carrier, scenario }: Round,
  { signal, onProgress }: Watcher = {},
): Promise<Figures> {
  let completed = 0
  const failures: unknown[] = []
  for (let order = 1; order <= ORDERS; order++) {
    engine
      .start(workflow, { order })
      .then(({ id }) => engine.result(id))
      .then(
        () => completed++,
        (error: unknown) => failures.push(error),
      )
  }

  /** Waits until every run has completed or needs a person, and gives the doubts. */
  async function rest(): Promise<EffectInfo[]> {
    for (let polls = 0; polls < MOST_POLLS_AT_A_STANDSTILL; polls++) {
      const before = completed
      await sleep(POLL_MS, undefined, { signal })
      if (failures.length > 0) throw failures[0]
      onProgress?.(completed)
      if (completed > before) polls = 0
      const filter = { name: workflow.name, state: 'needs_person', limit: ORDERS } as const
      const { items } = await engine.effects.list(filter)
      if (completed + items.length >= ORDERS) return items
    }
    throw new Error(
      `"${scenario.title}" stopped moving with ${completed} of ${ORDERS} orders completed. ` +
        'Check the database, and run the demo again.',
    )
  }

  const doubts = await rest()
  const alone = count(carrier, completed, doubts)
  const resolutions = await Promise.all(doubts.map((doubt) => resolve(engine, carrier, doubt)))
  const left = doubts.length > 0 ? await rest() : []
  return {
    lost: carrier.lost.size,
    lostButShipped: [...carrier.lost.values()].filter(({ shipped }) => shipped).length,
    alone,
    resolutions: resolutions.sort((a, b) => a.order - b.order),
    final: count(carrier, completed, left),
  }
}

function count({ books }: Carrier, completed: number, doubts: EffectInfo[]): Count {
  const served = new Set(books.map(({ shipment }) => shipment.order)).size
  return {
    shipments: books.length,
    duplicates: books.length - served,
    missing: ORDERS - served,
    completed,
    doubts: doubts.length,
  }
}

/** What an operator does after a call to the carrier. */
async function resolve(engine: Engine, { books }: Carrier, doubt: EffectInfo): Promise<Resolution> {
  const { order } = doubt.input as Order
  const found = books.find(({ shipment }) => shipment.order === order)?.shipment
  const author = { by: 'demo', note: "Checked the carrier's books", revision: doubt.revision }
  if (found) await engine.effects.confirm(doubt.id, { ...author, result: found })
  else await engine.effects.declareNotStarted(doubt.id, author)
  return { order, why: doubt.pending?.message ?? '', found: found?.id }
}
