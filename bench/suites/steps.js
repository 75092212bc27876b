import { drawChart } from '../chart.js'
import { atLeast, callers, compare, print } from '../compare.js'
import { node22 } from '../engines/node-22.js'

export default async function steps() {
  console.log('Three-step runs a second, start and result included')
  const results = await compare([
    {
      label: 'Batched SQL, no engine',
      engine: 'limit',
      tunings: [250, 1000].map((batch) => ({ callers: batch * 4, batch })),
    },
    { label: 'Certeza', engine: 'certeza', tunings: callers(20, 100, 500, 2000) },
    { label: 'Certeza, embedded', engine: 'certeza', embedded: true, tunings: callers(500, 2000) },
    {
      label: 'Restate',
      engine: 'restate',
      node: node22(),
      tunings: [
        { callers: 100, partitions: 1 },
        { callers: 500, partitions: 1 },
        { callers: 500, partitions: 4 },
      ],
    },
    {
      label: 'DBOS',
      engine: 'dbos',
      tunings: [
        { callers: 20, pool: 10 },
        { callers: 100, pool: 10 },
        { callers: 100, pool: 40 },
      ],
    },
    {
      label: 'OpenWorkflow',
      engine: 'openworkflow',
      tunings: [
        { callers: 300, slots: 20 },
        { callers: 300, slots: 100 },
      ],
    },
  ])
  const [, certeza, embedded, restate, dbos] = results
  print(results, dbos)
  atLeast(20, certeza, dbos)
  atLeast(6, certeza, restate)
  atLeast(3, embedded, dbos)
  drawChart(results, new URL('../../docs/images/speed.svg', import.meta.url))
}
