import { inspect } from 'node:util'
import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node'
import { effect, PermanentError, workflow } from 'certeza'
import { beforeEach, expect, it } from 'vitest'
import { route } from '../../src/server/route.ts'
import { shop } from '../effects/carrier.ts'
import { onBothDatabases } from '../support/engine.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { bearer, exchange, review, scrape, startOrder, startReview, until } from './support.ts'

const exporter = new InMemorySpanExporter()
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register()
beforeEach(() => exporter.reset())

const spansNamed = (name) => exporter.getFinishedSpans().filter((span) => span.name === name)
const idOf = (span) => span.spanContext().spanId

/** As instrumented code does, some time into its work. */
async function ownSpan(name) {
  await new Promise(setImmediate)
  trace.getTracer('app').startSpan(name).end()
}

onBothDatabases('Spans and logs', (stage) => {
  it("continue a request's traceparent, under the route's pattern", async () => {
    const { api, logs } = await serve(await stage().open({ workflows: [review] }))
    const [traceId, spanId] = ['1234567890abcdef1234567890abcdef', '1234567890abcdef']
    const { id } = await api.ok(
      'POST',
      '/runs',
      { workflow: 'review' },
      { traceparent: `00-${traceId}-${spanId}-01` },
    )
    expect(spansNamed('POST /v1/tenants/{tenant}/runs')).toMatchObject([
      {
        kind: SpanKind.SERVER,
        parentSpanContext: { traceId, spanId },
        attributes: {
          'http.response.status_code': 201,
          'certeza.tenant': 'acme',
          'certeza.run.id': id,
        },
      },
    ])
    expect(logs).toMatchObject([
      {
        message: 'request',
        route: '/v1/tenants/{tenant}/runs',
        status: 201,
        tenant: 'acme',
        by: 'admin',
        runId: id,
        traceId,
      },
    ])
  })

  it("cover each attempt, send and lookup of a run, with the user's own spans inside", async () => {
    const quote = async ({ attempt }) => {
      await ownSpan('pricing')
      if (attempt === 1) throw new RangeError('not yet')
    }
    const { engine } = await shop(stage(), {
      send: () => ownSpan('posting').then(() => Promise.reject(new Error('no answer'))),
      lookup: () => ownSpan('searching').then(() => [{ id: 'shp_1' }]),
      async body(ctx, ship) {
        await ctx.step('quote', quote, { retry: { attempts: 2, delay: 0 } })
        return ctx.effect('label', ship, 'books')
      },
    })
    const { api } = await serve(engine)
    const { id } = await api.ok('POST', '/runs', { workflow: 'order' })
    await engine.result(id)
    const effectId = (await engine.effects.list()).items[0].id

    const [request, ...work] = exporter
      .getFinishedSpans()
      .filter(({ attributes }) => attributes['certeza.run.id'] === id)
      .sort((a, b) => b.kind - a.kind)
    const run = { 'certeza.tenant': 'acme', 'certeza.run.id': id }
    const step = { ...run, 'certeza.workflow': 'order', 'certeza.step': 'quote' }
    const call = {
      ...run,
      'certeza.step': 'label',
      'certeza.effect': 'ship',
      'certeza.effect.id': effectId,
    }
    expect(request.kind).toBe(SpanKind.SERVER)
    expect(
      work.map(({ name, attributes, status }) => [
        name,
        attributes,
        status.code === SpanStatusCode.ERROR,
      ]),
    ).toEqual([
      [
        'step order',
        { ...step, 'certeza.attempt': 1, 'certeza.outcome': 'failed', 'error.type': 'RangeError' },
        true,
      ],
      ['step order', { ...step, 'certeza.attempt': 2, 'certeza.outcome': 'completed' }, false],
      [
        'send ship',
        { ...call, 'certeza.attempt': 1, 'certeza.outcome': 'unknown', 'error.type': 'Error' },
        true,
      ],
      ['lookup ship', { ...call, 'certeza.outcome': 'found' }, false],
    ])
    const inner = ['pricing', 'posting', 'searching'].flatMap(spansNamed)
    expect(inner.map(({ parentSpanContext }) => parentSpanContext.spanId)).toEqual(work.map(idOf))
    expect(work.filter(({ parentSpanContext }) => parentSpanContext)).toEqual([])
  })

  it('tell of a run that fails, or that the engine pauses, but not of one paused on request', async () => {
    const note = effect({ name: 'note', send: async () => {} })
    const broken = workflow({ name: 'broken' }, async () => null.field)
    const twice = workflow({ name: 'twice' }, async (ctx) => {
      await ctx.effect('first', note, 1, { intent: 'same' })
      await ctx.effect('second', note, 2, { intent: 'same' })
    })
    const { api, logs } = await serve(
      await stage().working({ workflows: [broken, twice, review], effects: [note] }),
    )
    await api.ok('POST', `/runs/${(await startReview(api)).runId}/pause`)
    const told = () => logs.filter(({ message }) => message.startsWith('run '))
    const failed = await api.ok('POST', '/runs', { workflow: 'broken' })
    await expect.poll(told).toHaveLength(1)
    const paused = await api.ok('POST', '/runs', { workflow: 'twice' })
    await expect.poll(told).toEqual([
      {
        level: 'warn',
        message: 'run failed',
        tenant: 'acme',
        workflow: 'broken',
        runId: failed.id,
        cause: 'TypeError',
      },
      {
        level: 'warn',
        message: 'run paused',
        tenant: 'acme',
        workflow: 'twice',
        runId: paused.id,
        cause: 'IntentMismatch',
      },
    ])
  })

  it('tell of a run that is paused for killing its workers', async () => {
    const engine = await stage().open({ workflows: [review] })
    const { api, logs, database } = await serve(engine)
    const { id } = await api.ok('POST', '/runs', { workflow: 'review' })
    // As the fifth worker in a row to die leaves it.
    await database.rows(
      `UPDATE certeza.queue SET state = 'running', crashes = 4, due_at = certeza.now()`,
    )
    await engine.work()
    await expect
      .poll(() => logs.at(-1))
      .toMatchObject({ message: 'run paused', runId: id, cause: 'CrashLoop' })
  })

  it('hold no input, result, error, note, path, query, key or secret, and nor do metrics', async () => {
    const MARK = 'MARKED-7f3a'
    const fail = (Kind = Error) =>
      Promise.reject(Object.assign(new Kind(`${MARK}\n    at ${MARK}`), { name: `${MARK} error` }))
    const { engine } = await shop(stage(), {
      send: () => fail(),
      workflows: () => [review],
      async body(ctx, ship, input) {
        await ctx.step('read', ({ heartbeat }) => heartbeat(MARK) ?? input)
        await ctx.effect('ship', ship, input)
        await ctx.step('break', () => fail(PermanentError))
      },
    })
    const faulty = route({
      id: 'fail',
      method: 'get',
      path: '/faulty',
      summary: 'Fail',
      roles: ['admin'],
      handle: () => fail(),
    })
    const lines = []
    const keep = (fields, message) => lines.push({ ...fields, message })
    const { api, url, as, withRole } = await serve(engine, {
      ...{ secret: `${MARK}-of-sixteen`, modules: [{ name: 'faulty', routes: [faulty] }] },
      logger: { info: keep, warn: keep, error: keep },
    })
    const viewer = await withRole('viewer')

    const doubt = await startOrder(api, { state: 'needs_person' }, MARK)
    await api.ok(
      'POST',
      `/runs/${doubt.runId}/signals/${MARK}?key=${MARK}`,
      { MARK },
      { 'idempotency-key': MARK },
    )
    await api.ok('POST', `/effects/${doubt.id}/confirm`, {
      note: MARK,
      reference: MARK,
      result: MARK,
    })
    expect(
      JSON.stringify(await until(api, `/runs/${doubt.runId}`, { status: 'failed' })),
    ).toContain(MARK)
    await api.ok('POST', `/tasks/${(await startReview(api, MARK)).id}/decision`, {
      choice: 'accept',
      note: MARK,
    })
    await api.ok('POST', '/runs', { workflow: 'review', key: MARK })
    for (const path of [`/runs/${MARK}`, `/runs?key=${MARK}`, `/runs?${MARK}=1`, `/${MARK}`])
      await api.send('GET', path)
    for (const body of [MARK, { workflow: MARK }, { [MARK]: 1 }])
      await api.send('POST', '/runs', body)
    expect(await api.send('GET', '/faulty')).toMatchObject({
      status: 500,
      body: { detail: expect.not.stringContaining(MARK) },
    })
    await as(MARK).send('GET', '/runs')
    await as(viewer.key, MARK).send('GET', '/runs')
    await exchange(url, {
      method: 'POST',
      path: '/v1/session',
      headers: { cookie: `certeza_session=${MARK}`, 'user-agent': MARK },
      body: `{"key":"${MARK}"}`,
    })
    await exchange(url, { path: `/${MARK}?${MARK}`, headers: bearer(MARK) })

    const spans = exporter
      .getFinishedSpans()
      .map(({ name, attributes, events, links, status }) => ({
        name,
        attributes,
        events,
        links,
        status,
      }))
    const all = inspect([lines, spans, await scrape(url)], {
      depth: null,
      maxArrayLength: null,
      maxStringLength: null,
    })
    for (const sign of [
      'run failed',
      'effect settled',
      'request failed',
      'send ship',
      'certeza_runs_ended_total',
    ])
      expect(all).toContain(sign)
    for (const secret of [MARK, ADMIN_KEY, viewer.key]) expect(all).not.toContain(secret)
  })
})
