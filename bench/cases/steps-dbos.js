import { DBOS } from '@dbos-inc/dbos-sdk'
import { runsPerSecond } from './load.js'

const threeSteps = DBOS.registerWorkflow(
  async (input) => {
    const a = await DBOS.runStep(async () => input + 1, { name: 'a' })
    const b = await DBOS.runStep(async () => a + 1, { name: 'b' })
    return DBOS.runStep(async () => b + 1, { name: 'c' })
  },
  { name: 'three-steps' },
)

export default async function measure(database, { callers }) {
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: database,
    logLevel: 'error',
    enableOTLP: false,
    runAdminServer: false,
  })
  await DBOS.launch()
  // Called directly, which is DBOS's fastest way: no queue is involved.
  const rate = await runsPerSecond(callers, threeSteps)
  await DBOS.shutdown()
  return rate
}
