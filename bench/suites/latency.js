import { compare, print } from '../compare.js'
import { node22 } from '../engines/node-22.js'
import { tenths } from '../figures.js'
import { verdict } from '../verdict.js'

export default async function latency() {
  console.log('Median milliseconds for one three-step run on an idle engine')
  const results = await compare(
    [
      { label: 'Certeza', engine: 'certeza' },
      { label: 'DBOS', engine: 'dbos' },
      { label: 'Restate', engine: 'restate', node: node22(), partitions: 1 },
    ],
    { latency: true },
  )
  const [certeza, dbos] = results
  print(results, dbos, tenths)
  const ratio = certeza.figure / dbos.figure
  verdict(`Certeza takes ${ratio.toFixed(2)} of DBOS's time`, ratio <= 0.6, 'at most 0.6')
}
