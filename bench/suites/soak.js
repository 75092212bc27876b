import { table, tenths, whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

const megabytes = (bytes) => tenths(bytes / 1e6)

export default async function soak() {
  console.log('Ten minutes of three-step runs, each deleted 10 s after its end, in one round')
  const samples = await measure('soak', { minutes: 10, callers: 500, retention: '10s' })
  table([
    ['Minute', 'Runs a second', 'Runs kept', 'Heap, MB', 'Resident', 'Queue table', 'Database'],
    ...samples.map(({ rate, runs, heapUsed, rss, queueBytes, bytes }, at) => [
      ...[String(at + 1), whole(rate), whole(runs)],
      ...[heapUsed, rss, queueBytes, bytes].map(megabytes),
    ]),
  ])
  const ratio = samples.at(-1).rate / samples[0].rate
  verdict(
    `The last minute has ${ratio.toFixed(2)} of the first's rate`,
    ratio >= 0.85,
    'at least 0.85',
  )
  // Autovacuum comes once a minute, so a size is flat if its peaks are.
  for (const [name, label] of [
    ['rss', 'Memory'],
    ['queueBytes', 'The queue table'],
  ]) {
    const [early, late] = [samples.slice(0, 5), samples.slice(5)].map((half) =>
      Math.max(...half.map((sample) => sample[name])),
    )
    const grown = late / early
    verdict(
      `${label} peaks ${grown.toFixed(2)} times as high in the second half`,
      grown <= 1.2,
      'at most 1.2',
    )
  }
}
