import { median, spread, table, tenths } from '../figures.js'
import { measure, ROUNDS } from '../measure.js'
import { verdict } from '../verdict.js'

const CROWDS = {
  '10,000 ready runs': { ready: 10_000 },
  'A million ready': { ready: 1_000_000 },
  'A million sleeping besides': { ready: 10_000, sleeping: 1_000_000 },
  '10,000 tenants with one each': { ready: 10_000, tenants: 10_000 },
}

export default async function claims() {
  console.log('Milliseconds for a claim of 100 runs')
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push(await measure('claims', { crowds: Object.values(CROWDS) }))
  }
  const rows = Object.keys(CROWDS).map((label, at) => ({
    label,
    times: rounds.map((times) => times[at]),
    ratio: median(rounds.map((times) => times[at] / times[0])),
  }))
  table(rows.map(({ label, times, ratio }) => [label, spread(times, tenths), ratio.toFixed(2)]))
  const worst = Math.max(...rows.map(({ ratio }) => ratio))
  verdict(`At worst ${worst.toFixed(2)} times`, worst <= 2, 'at most 2')
}
