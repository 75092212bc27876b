import { effect, workflow } from 'certeza'
import { describe, expect, onTestFinished } from 'vitest'
import { untilRun } from '../support/engine.ts'

/** The same suite for work that is a step, and for work that is an effect's send. */
export function forStepsAndEffects(suite) {
  for (const kind of ['step', 'effect']) describe(`for ${kind}s`, () => suite(kind))
}

/** A workflow whose one call, `call`, runs `work(input, context)` inside `capacity`, with one attempt. */
export function caller(kind, capacity, work, version = 1) {
  const retry = { attempts: 1 }
  const send = effect({ name: `send-${version}`, capacity, retry, timeout: '5m', send: work })
  const flow = workflow({ name: 'caller', version }, (ctx, input) =>
    kind === 'step'
      ? ctx.step('call', (context) => work(input, context), { capacity, retry })
      : ctx.effect('call', send, input),
  )
  return { flow, code: { workflows: [flow], effects: [send] } }
}

/** Work that notes who came in, and keeps them inside until `open`. */
export function provider() {
  const entered = []
  let open
  const opened = new Promise((resolve) => {
    open = resolve
  })
  onTestFinished(() => open())
  return {
    entered,
    open,
    async work(name) {
      entered.push(name)
      await opened
      return name
    },
    until: (count) => expect.poll(() => entered.length).toBe(count),
  }
}

/** Starts a run and waits until it stands in the line, so that the order of arrival is known. */
export async function join(engine, flow, input, options?) {
  const { id } = await engine.start(flow, input, options)
  await untilRun(engine, id, { status: 'waiting', waitingFor: [{ kind: 'capacity' }] })
  return id
}

export const positionOf = async (engine, id) => (await engine.runs.get(id)).waitingFor[0]?.position

export const results = (engine, ids) => Promise.all(ids.map((id) => engine.result(id)))
