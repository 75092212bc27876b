import assert from 'node:assert/strict'

const WARM_UP_MS = 2000
const MEASURE_MS = 5000

/** Runs a second with `callers` each starting a run and awaiting its result, which is checked. */
export async function runsPerSecond(callers, runOne) {
  async function load(durationMs) {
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
  await load(WARM_UP_MS)
  return load(MEASURE_MS)
}
