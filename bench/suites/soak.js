import { table, tenths, whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

const SETTINGS = { callers: 500, retention: '10s' }

const megabytes = (bytes) => tenths(bytes / 1e6)

export default async function soak() {
  console.log('Ten minutes of three-step runs, each deleted 10 s after its end, in one round')
  const samples = await measure('soak', { ...SETTINGS, minutes: 10 })
  // Tells a machine that has slowed down from an engine that has.
  const [afresh] = await measure('soak', { ...SETTINGS, minutes: 1 })
  table([
    [
      ...['Minute', 'Runs a second', 'Node, µs a run', 'All else', 'Runs kept'],
      ...['Heap, MB', 'Resident', 'Queue table', 'Database'],
    ],
    ...[...samples, afresh].map(
      ({ rate, own, rest, runs, heapUsed, rss, queueBytes, bytes }, at) => [
        at < samples.length ? String(at + 1) : '1, afresh',
        ...[rate, own, rest, runs].map(whole),
        ...[heapUsed, rss, queueBytes, bytes].map(megabytes),
      ],
    ),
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
