import { median, spread } from '../figures.js'
import { measure, ROUNDS } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function children() {
  console.log('Milliseconds for one parent and its children')
  const rounds = []
  for (let round = 0; round < ROUNDS; round++)
    rounds.push(await measure('children', { counts: [1000, 10_000] }))
  const [small, large] = [0, 1].map((index) => rounds.map((times) => times[index]))
  console.log(`  1,000 children: ${spread(small)}\n  10,000 children: ${spread(large)}`)
  const ratio = median(large) / median(small)
  verdict(`${ratio.toFixed(1)} times the cost`, ratio <= 12, 'at most 12')
}
