import { OpenWorkflow } from 'openworkflow'
import { BackendPostgres } from 'openworkflow/postgres'

export default async function open({ database, callers, slots = callers }) {
  const backend = await BackendPostgres.connect(database)
  const client = new OpenWorkflow({ backend })
  const threeSteps = client.defineWorkflow({ name: 'three-steps' }, async ({ input, step }) => {
    const a = await step.run({ name: 'a' }, async () => input + 1)
    const b = await step.run({ name: 'b' }, async () => a + 1)
    return step.run({ name: 'c' }, async () => b + 1)
  })
  const worker = client.newWorker({ concurrency: slots })
  await worker.start()
  return {
    run: async (input) => (await threeSteps.run(input)).result(),
    async close() {
      await worker.stop()
      await backend.stop()
    },
  }
}
