import { NotStarted, Rejected, StepError } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onBothDatabases, times, untilRun } from '../support/engine.ts'
import {
  closedUrl,
  failureOf,
  held,
  inDoubt,
  OPERATOR,
  openCarrier,
  outcomes,
  post,
  shop,
  untilEffect,
} from './carrier.ts'

onBothDatabases("An effect's certainty", (stage) => {
  it('is unknown from before the request leaves, and confirmed by its answer', async () => {
    const arrival = gate()
    const { carrier, engine, start } = await shop(stage(), { script: [held(arrival, 'ok')] })
    const id = await start()
    const key = await arrival.reached
    expect(await engine.effects.get(key)).toMatchObject({
      ...{ id: key, key, runId: id, name: 'ship', step: 'ship', reference: null },
      ...{ certainty: 'unknown', state: 'sending', pending: { check: 'answer' } },
      attempts: [{ attempt: 1, outcome: null }],
    })
    for (const filter of [{ certainty: 'unknown' }, { unresolved: true }]) {
      expect((await engine.effects.list(filter)).items).toEqual([])
    }
    expect((await engine.runs.list({ inDoubt: true })).items).toEqual([])
    expect(await engine.effects.stats()).toMatchObject([{ unresolved: 0 }])

    arrival.open()
    await engine.result(id)
    expect(await engine.effects.get(key)).toMatchObject({
      ...{ certainty: 'confirmed', state: 'closed', reference: 'shp_1', doubtedAt: null },
      ...{ result: carrier.shipments[0], pending: null, actions: [], recovery: null },
    })
  })

  it('takes its reference from reference(), else the id, else the key', async () => {
    const { engine, start } = await shop(stage(), {
      reference: ({ id, order }) => (order === 'named' ? `no. ${id}` : order.missing.field),
    })
    await untilEffect(engine, await start('named'), { reference: 'no. shp_1' })
    const nameless = await untilEffect(engine, await start(), { certainty: 'confirmed' })
    expect(nameless.reference).toBe(nameless.key)
  })

  it.each([
    ['a rejection', [422], Rejected],
    ['the last attempt', [429, 429, 429], NotStarted],
  ])('fails the step as not started after %s', async (_, script, cause) => {
    const attempts = script.length
    const { carrier, engine, start } = await shop(stage(), { script })
    const id = await start()
    const error = await failureOf(engine, id)
    expect(error).toBeInstanceOf(StepError)
    expect(error.cause).toBeInstanceOf(cause)
    expect(error.attempts).toBe(attempts)
    await untilEffect(engine, id, { certainty: 'not_started', state: 'closed', doubtedAt: null })
    expect(carrier.posts).toHaveLength(attempts)
  })

  it.each([['lose'], ['drop'], [500]])(
    'keeps the doubt and asks a person after %s',
    async (fate) => {
      const { carrier, engine, id, doubt } = await inDoubt(stage(), { script: [fate] })
      expect(doubt).toMatchObject({
        certainty: 'unknown',
        pending: { check: 'person', cause: 'no_way_to_check', dueAt: null },
        actions: ['confirm', 'declareNotStarted', 'authorizeNew', 'abandon'],
        recovery: null,
      })
      expect(doubt.pending.message).toContain('offers no way to check')
      await untilRun(engine, id, {
        status: 'waiting',
        waitingFor: [{ kind: 'effect', step: 'ship', effectId: doubt.id, state: 'needs_person' }],
      })
      expect(carrier.posts).toHaveLength(1)
    },
  )

  it('reads a timeout as a doubt, and aborts the send', async () => {
    const signals = []
    const { doubt } = await inDoubt(stage(), {
      timeout: '2s',
      send: (_, { abortSignal }) => new Promise(() => signals.push(abortSignal)),
    })
    expect(doubt.error.message).toContain('No answer came within 2s')
    expect(signals.map(({ aborted }) => aborted)).toEqual([true])
  })

  it('sends again when our fetch shows that the request never left', async () => {
    const urls = [await closedUrl()]
    const { carrier, engine, start } = await shop(stage(), {
      send: (order, context) => post(urls.shift() ?? carrier.url, order, context),
    })
    const effect = await untilEffect(engine, await start(), { certainty: 'confirmed' })
    expect(outcomes(effect)).toEqual(['not_started', 'confirmed'])
    expect(carrier.posts).toHaveLength(1)
  })

  it("takes no other client's refused connection as evidence", async () => {
    const url = await closedUrl()
    const { doubt } = await inDoubt(stage(), {
      send: (order, { key }) => post(url, order, { key, fetch }),
    })
    expect(outcomes(doubt)).toEqual(['unknown'])
  })

  it('is not cleared by a request that never left, once a write has', async () => {
    const [carrier, closed] = [await openCarrier(), await closedUrl()]
    const { doubt } = await inDoubt(stage(), {
      send: (order, context) => post(carrier.url, order, context).then(() => context.fetch(closed)),
    })
    expect(outcomes(doubt)).toEqual(['unknown'])
    expect(carrier.shipments).toHaveLength(1)
  })

  it.each([
    ['NotStarted', NotStarted],
    ['Rejected', Rejected],
  ])('is not cleared by %s after a write that went unanswered', async (_, Refusal) => {
    const carrier = await openCarrier({ script: ['lose'] })
    const { doubt } = await inDoubt(stage(), {
      send: (order, context) =>
        post(carrier.url, order, context).catch(() => Promise.reject(new Refusal('a guess'))),
    })
    expect(outcomes(doubt)).toEqual(['unknown'])
    expect(carrier.posts).toHaveLength(1)
  })

  it('lets evidence clear only its own attempt', async () => {
    const carrier = await openCarrier({ script: ['lose', 422] })
    const urls = [carrier.url, await closedUrl(), carrier.url]
    const { engine, id, doubt } = await inDoubt(stage(), {
      keys: true,
      retry: { attempts: 5, delay: 0 },
      send: (order, context) => post(urls.shift(), order, context),
    })
    expect(outcomes(doubt)).toEqual(['unknown', 'not_started', 'rejected'])
    await untilRun(engine, id, { status: 'waiting', certainty: 'unknown' })
  })

  it('lets nothing leave through the fetch of an attempt that is over', async () => {
    let leftover
    const { carrier, engine, start } = await shop(stage(), {
      async send(_, context) {
        leftover = context
        throw new Rejected('no')
      },
    })
    await failureOf(engine, await start())
    await expect(post(carrier.url, 'books', leftover)).rejects.toThrow('never left')
    expect(carrier.posts).toEqual([])
  })

  it.each([
    ['cannot be encoded', () => {}, 'cannot be stored'],
    ['is too large', 'x'.repeat(1_100_000), 'over the limit'],
  ])('is confirmed although its result %s, and is never repeated', async (_, extra, message) => {
    const { carrier, engine, start } = await shop(stage(), {
      send: async (order, context) => ({ ...(await post(carrier.url, order, context)), extra }),
    })
    const id = await start()
    const error = await failureOf(engine, id)
    expect(error).not.toBeInstanceOf(StepError)
    expect(error.message).toContain('was carried out')
    expect(error.message).toContain(message)
    const confirmed = { certainty: 'confirmed', reference: 'shp_1', actions: ['confirm'] }
    const effect = await untilEffect(engine, id, confirmed)

    const again = await engine.runs.rerun(id)
    await failureOf(engine, again.id)
    await engine.effects.confirm(effect.id, { ...OPERATOR, result: { id: 'shp_1' } })
    expect(await engine.result((await engine.runs.rerun(again.id)).id)).toEqual({ id: 'shp_1' })
    expect(carrier.posts).toHaveLength(1)
  })

  it('spends no attempt on "no room", and keeps a short record of it', async () => {
    const { carrier, engine, start } = await shop(stage(), {
      script: times(6, () => 503),
      retry: { attempts: 1 },
    })
    const effect = await untilEffect(engine, await start(), { certainty: 'confirmed' })
    expect(effect.attempts.map(({ attempt }) => attempt)).toEqual([1, 6, 7])
    expect(carrier.posts).toHaveLength(7)
    expect(carrier.shipments).toHaveLength(1)
  })

  it('waits as long as the receiver asked before the next attempt', async () => {
    const { engine, start } = await shop(stage(), {
      send: () => Promise.reject(new NotStarted('busy', { retryAfter: '2h' })),
    })
    const waiting = { certainty: 'not_started', state: 'sending', pending: { check: 'send' } }
    const { pending, attempts } = await untilEffect(engine, await start(), waiting)
    expect(pending.dueAt - attempts[0].answeredAt).toBe(7_200_000)
  })
})
