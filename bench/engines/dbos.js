import { DBOS, DBOSClient } from '@dbos-inc/dbos-sdk'
import { request } from 'undici'

const APPLICATION = 'bench'

const threeSteps = DBOS.registerWorkflow(
  async (input) => {
    const a = await DBOS.runStep(async () => input + 1, { name: 'a' })
    const b = await DBOS.runStep(async () => a + 1, { name: 'b' })
    return DBOS.runStep(async () => b + 1, { name: 'c' })
  },
  { name: 'three-steps' },
)

// undici's own call, which costs much less than fetch.
async function post(url, input) {
  const { body } = await request(url, { method: 'POST', body: JSON.stringify({ input }) })
  return body.json()
}

export default async function open({ database, role, receiver, pool, pollMs }) {
  const connection = { systemDatabaseUrl: database, systemDatabasePoolSize: pool }
  if (role === 'client') {
    const client = await DBOSClient.create({ ...connection, applicationName: APPLICATION })
    const queued = { queueName: 'runs', workflowName: 'three-steps' }
    return {
      run: async (input) =>
        (await client.enqueue(queued, input)).getResult({ pollingIntervalMs: pollMs }),
      close: () => client.destroy(),
    }
  }
  const oneStep = DBOS.registerWorkflow(
    async (input) => (await DBOS.runStep(() => post(receiver, input), { name: 'post' })).sum,
    { name: 'one-step' },
  )
  DBOS.setConfig({ ...connection, name: APPLICATION, logLevel: 'error', enableOTLP: false })
  await DBOS.launch()
  if (role === 'worker') await DBOS.registerQueue('runs', { minPollingIntervalMs: pollMs })
  // Called directly, which is DBOS's fastest way: no queue is involved.
  return { run: receiver ? oneStep : threeSteps, close: () => DBOS.shutdown() }
}
