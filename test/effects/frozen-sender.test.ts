import { Socket } from 'node:net'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { possibleDuplicates } from '../../src/engine/effects/decide.ts'
import { conclusiveAt, factsOf } from '../../src/engine/effects/facts.ts'
import { append } from '../../src/engine/effects/ledger.ts'
import { onBothDatabases } from '../support/engine.ts'
import { outcomes, shop, untilEffect } from './carrier.ts'

const TIMEOUT_MS = 3000

/** Stops this process for longer than the timeout, after the last check and before the first POST. */
function freezeAtSocket() {
  const { write } = Socket.prototype
  const spy = vi.spyOn(Socket.prototype, 'write').mockImplementation(function (chunk, ...rest) {
    if (String(chunk).startsWith('POST /')) {
      spy.mockRestore()
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, TIMEOUT_MS + 1)
    }
    return write.call(this, chunk, ...rest)
  })
  onTestFinished(() => spy.mockRestore())
}

onBothDatabases('A write that a frozen process sends late', (stage) => {
  it('is not hung up on, so that its answer settles the doubt', async () => {
    const { carrier, engine, start } = await shop(stage(), { timeout: TIMEOUT_MS })
    freezeAtSocket()
    const id = await start()
    expect(outcomes(await untilEffect(engine, id, 'closed'))).toEqual(['confirmed'])
    expect([await engine.result(id)]).toEqual(carrier.shipments)
  })
})

const attempt = (attempt, at, contract = {}) => ({
  ...{ type: 'attempt', attempt, purpose: 'send', fence: attempt, at },
  ...{ timeoutMs: 10, visibleAfterMs: 10, ...contract },
})
const answer = (attempt, at, outcome, more = {}) => ({
  type: 'answer',
  attempt,
  outcome,
  at,
  ...more,
})
const givenUp = (contract = {}) => [
  attempt(1, 0, contract),
  answer(1, 15, 'unknown'),
  { type: 'check', askedAt: 20, at: 21, visibleAfterMs: 10, matches: [] },
]
const sentAgain = (contract = {}) => [
  ...givenUp(contract),
  attempt(2, 30, contract),
  answer(2, 31, 'confirmed', { reference: 'shp_1' }),
]
const LATE = answer(1, 100, 'unknown', { leftLate: true })

describe('In the ledger, a write that left late', () => {
  it('is in doubt again, until a lookup comes late enough after it', () => {
    expect(factsOf(givenUp()).certainty).toBe('not_started')
    const { certainty, doubtful } = factsOf(append(givenUp(), LATE))
    expect([certainty, conclusiveAt(doubtful, 10)]).toEqual(['unknown', 120])
  })

  it('is a possible duplicate of the one sent meanwhile, and a sure one once it is answered', () => {
    const counts = (ledger) => [possibleDuplicates(factsOf(ledger)), factsOf(ledger).duplicates]
    const late = append(sentAgain(), LATE)
    expect(counts(sentAgain())).toEqual([0, 0])
    expect(counts(late)).toEqual([1, 0])
    expect(counts(append(late, answer(1, 101, 'confirmed', { reference: 'shp_2' })))).toEqual([
      0, 1,
    ])
    expect(counts(append(late, answer(1, 101, 'not_started')))).toEqual([0, 0])
  })

  it('is a possible duplicate if it is answered, and the one sent meanwhile is not', () => {
    const late = answer(1, 100, 'confirmed', { reference: 'shp_1' })
    const count = (outcome, contract = {}) =>
      possibleDuplicates(
        factsOf([...givenUp(contract), attempt(2, 30, contract), answer(2, 40, outcome), late]),
      )
    expect([count('unknown'), count('not_started')]).toEqual([1, 0])
    expect(count('unknown', { keyLifetimeMs: 101 })).toBe(0)
  })

  it('is no duplicate while the receiver knows its key', () => {
    const count = (keyLifetimeMs) =>
      possibleDuplicates(factsOf([...sentAgain({ keyLifetimeMs }), LATE]))
    expect([count(101), count(100)]).toEqual([0, 1])
  })
})
