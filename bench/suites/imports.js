import { whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function imports() {
  console.log('A server that imports 100,000 reservations, in one round')
  const { idle, peak, seconds, slowestMs } = await measure('imports', { rows: 100_000 })
  console.log(
    `  ${whole(seconds)} s; the slowest of another tenant's reads took ${whole(slowestMs)} ms`,
  )
  const grown = (peak - idle) / 1e6
  verdict(`${whole(grown)} MB over the ${whole(idle / 1e6)} MB when idle`, grown < 300, 'under 300')
}
