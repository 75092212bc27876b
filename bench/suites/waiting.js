import { whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function waiting() {
  console.log("A worker's live heap, in kB")
  const [before, after] = await measure('waiting', { counts: [10_000, 110_000] })
  console.log(
    `  10,000 runs waiting: ${whole(before / 1000)}\n  110,000 runs waiting: ${whole(after / 1000)}`,
  )
  verdict(`${(after / before).toFixed(2)} times the heap`, after / before <= 1.05, 'at most 1.05')
}
