import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { median } from '../figures.js'

const WARM_UP_MS = 3000
const MEASURE_MS = 5000
const WARM_UP_RUNS = 1000
const IDLE_MS = 10

/** Has `callers` each start a run and await its result, which is checked. Gives runs a second. */
export async function load(callers, runOne, durationMs) {
  const startedAt = performance.now()
  let count = 0
  const caller = async () => {
    while (performance.now() - startedAt < durationMs) {
      const input = count++
      assert.equal(await runOne(input), input + 3)
    }
  }
  await Promise.all(Array.from({ length: callers }, caller))
  return (count * 1000) / (performance.now() - startedAt)
}

export async function runsPerSecond(callers, runOne) {
  await load(callers, runOne, WARM_UP_MS)
  return load(callers, runOne, MEASURE_MS)
}

/** The median time of one run at a time, each after a pause. */
export async function idleLatencyMs(runOne) {
  // By count, so that every engine's code has been compiled as far.
  for (let input = 0; input < WARM_UP_RUNS; input++) await runOne(input)
  const times = []
  const until = performance.now() + MEASURE_MS
  for (let input = 0; performance.now() < until; input++) {
    await sleep(IDLE_MS)
    const startedAt = performance.now()
    assert.equal(await runOne(input), input + 3)
    times.push(performance.now() - startedAt)
  }
  return median(times)
}
