import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, it } from 'vitest'
import { dump } from '../../server/support.ts'
import { MODEL_KEY, refusal } from '../../support/model.ts'
import { asking, bill, modelOffice, SELLER, sellerOf } from './support.ts'

describe('a model that refuses', () => {
  it('holds the line after a 429, visibly, and spends no attempt', async () => {
    const pipeline = asking({ retry: { attempts: 1 } })
    const { model, engine, api, add, get, later } = await modelOffice({ pipeline })
    const busy = refusal(429, 'rate_limit_exceeded', { 'retry-after': '600' })
    model.script.push(busy, busy, busy)
    const first = await add(bill('A-1'))
    await engine.settle()
    const second = await add(bill('A-2'))
    await engine.skip('9m')
    expect(model.calls).toHaveLength(1)

    const runs = [await get(first), await get(second)].map(({ sections }) => sections[0].runId)
    expect((await api.ok('GET', '/capacities/documents.model/line')).items).toMatchObject([
      { position: 1, runId: runs[0], step: 'llm-extract' },
      { position: 2, runId: runs[1] },
    ])
    expect(await engine.capacities.get('documents.model')).toMatchObject({
      ...{ slots: 4, inUse: 0, waiting: 2, heldUntil: expect.any(Date) },
    })
    expect([await later(first), await get(second)].map(sellerOf)).toEqual([SELLER, SELLER])
    expect(model.calls).toHaveLength(5)
  })

  it("is called no more often than the installation's rate allows", async () => {
    const rate = { count: 1, per: '10m' }
    const { model, engine, add, later } = await modelOffice({ model: { rate } })
    await add(bill('A-1'))
    await engine.settle()
    const id = await add(bill('A-2'))
    await engine.skip('5m')
    expect(model.calls).toHaveLength(1)
    expect(sellerOf(await later(id))).toBe(SELLER)
  })

  it.each([false, true])("is tried as a step's retry says (optional: %s)", async (optional) => {
    const pipeline = asking({ optional, retry: { attempts: 3, delay: '10m', factor: 1 } })
    const { model, engine, add, later, reprocess, doubts } = await modelOffice({ pipeline })
    model.script.push(refusal(503), refusal(503), refusal(503), refusal(503))
    const id = await add()
    await engine.skip('9m')
    expect(model.calls).toHaveLength(1)
    const { status, error, sections } = await later(id)
    expect(model.calls).toHaveLength(3)
    expect(status).toBe(optional ? 'completed' : 'failed')
    expect(error ?? sections[0].warnings[0]).toMatchObject({
      step: 'llm-extract',
      message: expect.stringContaining('answered 503'),
    })
    expect(await doubts()).toEqual([])

    expect(sellerOf(await reprocess(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(5)
  })

  it('is tried again when the connection never left', async () => {
    // A server of our own that hangs up during the TLS handshake, before any request.
    let connections = 0
    const server = createServer((socket) => {
      connections++
      socket.destroy()
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const { read, doubts } = await modelOffice({
      pipeline: asking({ retry: { attempts: 3 } }),
      model: { url: `https://127.0.0.1:${server.address().port}/v1` },
    })
    const { error } = await read().finally(() => server.close())
    expect(error.message).toContain('never left')
    expect(connections).toBe(3)
    expect(await doubts()).toEqual([])
  })

  it('fails the document at once for want of credit, until that is mended', async () => {
    const { model, read, reprocess } = await modelOffice()
    model.script.push(refusal(429, 'insufficient_quota'))
    const { id, error } = await read()
    expect(error.message).toMatch(/429 \(insufficient_quota\)\. The account has no credit/)
    expect(model.calls).toHaveLength(1)
    expect(sellerOf(await reprocess(id))).toBe(SELLER)
  })

  it('leaves neither the text nor the key in a table or a log, though it quotes both', async () => {
    const MARKER = 'zanahoria'
    const { model, read, database, logs } = await modelOffice()
    const echo = (call) => JSON.stringify(call)
    const replies = [
      refusal(400, MARKER),
      refusal(401, MODEL_KEY),
      refusal(500, 'server_error'),
      (call) => ({ status: 502, body: `<p>${echo(call)}</p>` }),
      (call) => ({ body: { error: echo(call) } }),
      (call) => ({ body: `{${echo(call)}`, headers: { 'content-type': 'application/json' } }),
      (call) => ({ raw: `HTTP/1.1 200 OK\r\nbad header\r\n\r\n${call.authorization} ${MARKER}` }),
      (call) => ({ says: echo(call) }),
      { says: { seller: MARKER } },
    ]
    model.script.push(refusal(429, MARKER), refusal(503, MARKER), ...replies)
    const documents = []
    for (const index of replies.keys()) documents.push(await read(bill(`${MARKER} ${index}`)))
    expect(model.script).toEqual([])
    expect(model.calls.every(({ document }) => document.includes(MARKER))).toBe(true)
    expect(sellerOf(documents.at(-1))).toBe(MARKER)

    const kept = (await dump(database)) + JSON.stringify(logs)
    expect(kept).toContain('answered 500 (server_error)')
    expect(kept).not.toContain(MARKER)
    expect(kept).not.toContain(MODEL_KEY)
  })
})
