import { compare, print } from '../compare.js'
import { tenths } from '../figures.js'

const DELAYED = { delayMs: 2 }

export default async function distance() {
  console.log('Three-step runs a second, with 2 ms between engine and database')
  const rates = await compare(
    [
      { label: 'Certeza', engine: 'certeza', callers: 2000 },
      {
        label: 'DBOS',
        engine: 'dbos',
        tunings: [
          { callers: 100, pool: 20 },
          { callers: 200, pool: 80 },
        ],
      },
    ],
    DELAYED,
  )
  print(rates, rates[1])
  console.log('Median milliseconds for one run there')
  const times = await compare(
    [
      { label: 'Certeza', engine: 'certeza' },
      { label: 'DBOS', engine: 'dbos' },
    ],
    { ...DELAYED, latency: true },
  )
  print(times, times[1], tenths)
}
