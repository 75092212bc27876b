import { SHAPES } from '../cases/lists-seed.js'
import { whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function lists() {
  const counts = [10_000, Number(process.env.CERTEZA_BENCH_RUNS ?? 1_000_000)]
  for (const [shape, { title }] of Object.entries(SHAPES)) {
    console.log(`Milliseconds (and items) with ${counts.map(whole).join(' and ')} runs ${title}`)
    const rows = await measure('lists', { shape, counts })
    const cell = ({ ms, items }) => `${ms.toFixed(1)}${items === undefined ? '' : ` (${items})`}`
    for (const { label, small, large, ratio } of rows) {
      const cells = [cell(small), cell(large), ratio.toFixed(2)].map((text) => text.padStart(12))
      console.log(`  ${label.padEnd(52)}${cells.join('')}`)
    }
    const [worst] = rows.toSorted((a, b) => b.ratio - a.ratio)
    verdict(
      `At worst ${worst.ratio.toFixed(1)} times, for ${worst.label}`,
      worst.ratio <= 3,
      'at most 3',
    )
  }
}
