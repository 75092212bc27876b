import { effect, Rejected, workflow } from 'certeza'
import { expect } from 'vitest'
import { untilRun } from '../support/engine.ts'
import { openWitness } from '../support/processes.ts'

export const fixture = new URL('fixtures/workflows.js', import.meta.url)

/** Ends with the payload of the signal "go". */
export const waiter = workflow(
  { name: 'waiter' },
  async (ctx) => (await ctx.waitForSignal('go')).payload,
)

export const once = { retry: { attempts: 1 } }

/** Starts a run and gives its id once it waits. */
export async function startWaiting(engine, flow, input?, options?) {
  const { id } = await engine.start(flow, input, options)
  await untilRun(engine, id, 'waiting')
  return id
}

/** Starts a run and gives its id once it has failed. */
export async function startFailing(engine, flow, input?, options?) {
  const { id } = await engine.start(flow, input, options)
  await untilRun(engine, id, 'failed')
  return id
}

export async function taskOf(engine, runId) {
  const list = async () => (await engine.tasks.list({ runId })).items
  await expect.poll(list).toHaveLength(1)
  return (await list())[0]
}

/** The runs that `parent` has started, by step, once there are `count` of them. */
export async function childrenOf(engine, parent, count) {
  const list = async () => (await engine.runs.list({ parent })).items
  await expect.poll(list).toHaveLength(count)
  return Object.fromEntries((await list()).map((run) => [run.parent.step, run]))
}

export async function pagesOf(list, options = {}) {
  const pages = []
  let cursor = options.cursor
  do {
    const page = await list({ ...options, cursor })
    pages.push(page.items)
    cursor = page.next
  } while (cursor)
  return pages
}

export const line = ({ step, event }) => `${step ?? 'run'} ${event}`

export const story = async (engine, id) => (await engine.runs.history(id)).items.map(line)

/** An effect whose HTTP receiver ignores keys, and so carries out every request that it accepts. */
export async function openReceiver(answer = (_what) => 'done') {
  const done = []
  const { url } = await openWitness(async ({ name }) => {
    const reply = await answer(name)
    if (reply !== 'refused') done.push(name)
    return reply
  })
  const write = effect({
    name: 'write',
    async send(name, { fetch }) {
      const reply = await fetch(url, { method: 'POST', body: JSON.stringify({ name }) })
      const said = await reply.json()
      if (said === 'refused') throw new Rejected(`No ${name} today`)
      if (said !== 'done') throw new Error('The answer makes no sense')
      return { id: name }
    },
  })
  return { write, done }
}

/** Moves the database's clock, for every process. No worker should be running. */
export const moveClock = (engine, schema, interval) =>
  engine.transaction((sql) =>
    sql.query(`CREATE OR REPLACE FUNCTION ${schema}.now() RETURNS timestamptz LANGUAGE sql STABLE
      RETURN date_trunc('milliseconds', statement_timestamp()) + interval '${interval}'`),
  )
