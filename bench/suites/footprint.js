import { tenths, whole } from '../figures.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function footprint() {
  console.log('What a worker costs besides, in one round')
  const { importMs, idleQueries, workerBytes } = await measure('footprint', { slots: 500 })
  verdict(`Idle, it makes ${tenths(idleQueries)} queries a second`, idleQueries <= 5, 'at most 5')
  const megabytes = workerBytes / 1e6
  verdict(`With 500 busy slots it peaks at ${whole(megabytes)} MB`, megabytes < 300, 'under 300')
  const ratio = importMs.certeza / importMs.pg
  const times = `${whole(importMs.certeza)} against ${whole(importMs.pg)} ms`
  verdict(
    `Importing it takes ${ratio.toFixed(2)} times as long as pg (${times})`,
    ratio < 2,
    'under 2',
  )
  console.log(`  With what createEngine loads, ${(importMs.engine / importMs.pg).toFixed(2)} times`)
}
