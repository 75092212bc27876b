import { describe, expect, it } from 'vitest'
import { onBothDatabases, untilRun } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { formOf, invoice, letter } from '../support.ts'
import { EASY, lender, MIDDLING, PATH } from './support.ts'

const ACCEPT = { choice: 'accept' }

/** The request's task, once it is open. */
async function taskFor({ list }, { id }) {
  const find = async () =>
    (await list('/tasks?status=open')).find(({ payload }) => payload.request === id)
  await expect.poll(find).toBeDefined()
  return find()
}

onBothDatabases("A person's decision", (stage) => {
  it('is kept with its author, date and version, by either route, and outlives newer versions', async () => {
    const office = await lender(MIDDLING, { stage: stage() })
    const { api, add, asking, until, withRole, subscribe } = office
    const events = await subscribe()
    const clerk = await withRole('operator', 'acme', 'clerk')
    const task = (id) => api.ok('GET', `/tasks/${id}`)

    await add([invoice()])
    const first = await asking(1)
    expect((await task(first.taskId)).payload).toEqual({
      kind: 'dossier',
      dossier: 'loan-17',
      version: 1,
    })
    await add([letter()])
    expect(await task(first.taskId)).toMatchObject({
      status: 'withdrawn',
      note: 'Version 2 replaced it',
    })

    const second = await asking(2)
    const stale = await clerk.send('POST', `${PATH}/decision`, { ...ACCEPT, version: 1 })
    expect([stale.status, stale.body.detail]).toEqual([
      409,
      expect.stringMatching('version 2, not 1'),
    ])
    const { at } = await clerk.ok('POST', `/tasks/${second.taskId}/decision`, {
      ...ACCEPT,
      note: 'Fine',
    })
    const accepted = { ...ACCEPT, by: 'clerk', note: 'Fine', at, version: 2 }
    await until({ decision: accepted, taskId: null })
    const late = await api.send('POST', `${PATH}/decision`, { choice: 'reject', version: 2 })
    expect([late.status, late.body.detail]).toEqual([
      409,
      expect.stringMatching('"accept" by clerk'),
    ])

    await add([letter('Eva Ruiz')])
    const third = await asking(3)
    expect(third.decision).toBeNull()
    await clerk.ok('POST', `${PATH}/decision`, { choice: 'reject', version: 3 })
    expect(await task(third.taskId)).toMatchObject({ choice: 'reject', by: 'clerk' })
    await untilRun(office.engine, (await task(third.taskId)).runId, 'completed')
    await until({
      reviews: [null, accepted, { choice: 'reject' }].map((decision) => ({ decision })),
    })
    await expect
      .poll(() => events.map(({ version, decision }) => `${version} ${decision}`).sort())
      .toEqual(['1 null', '2 accept', '2 null', '3 null', '3 reject'])
  })

  it('that races a newer version is either kept or refused', async () => {
    const { api, add, asking, reviewed, list } = await lender(MIDDLING, { stage: stage() })
    const { id } = await add([invoice()])
    const kept = []
    for (let version = 1; version <= 8; version++) {
      const { taskId } = await asking(version)
      const correction = { fields: { number: { value: `B-${version}` } } }
      const [, { status }] = await Promise.all([
        api.ok('POST', `/documents/${id}/sections/1/corrections`, correction),
        version % 2
          ? api.send('POST', `/tasks/${taskId}/decision`, ACCEPT)
          : api.send('POST', `${PATH}/decision`, { ...ACCEPT, version }),
      ])
      expect([200, 409]).toContain(status)
      if (status === 200) kept.push(version)
    }
    const { reviews } = await reviewed(9)
    expect(reviews.filter(({ decision }) => decision).map(({ version }) => version)).toEqual(kept)
    const decided = (await list(`${PATH}/history`)).filter(({ event }) => event === 'decided')
    expect(decided).toHaveLength(kept.length)
  })
})

describe("A person's decision", () => {
  it.each([
    ['a newer version', ({ withdraw }, document) => withdraw(document)],
    [
      'the cancellation of its run',
      async ({ api, engine }, _, { runId }) => {
        await api.ok('POST', `/runs/${runId}/cancel`, {})
        await engine.work()
      },
    ],
  ])('that no worker has heard of yet survives %s', async (_, upset) => {
    const office = await lender(MIDDLING)
    const document = await office.add([invoice()])
    const { taskId } = await office.asking(1)
    await office.worker.stop()
    await upset(office, document, await office.api.ok('POST', `/tasks/${taskId}/decision`, ACCEPT))
    await office.until({ reviews: [{ version: 1, decision: ACCEPT }] })
  })

  it("can still be made after an operator cancelled its task's run, or reran it", async () => {
    const { api, add, asking, until, engine, list } = await lender(MIDDLING)
    async function cancelTask(version) {
      const { runId } = await api.ok('GET', `/tasks/${(await asking(version)).taskId}`)
      await api.ok('POST', `/runs/${runId}/cancel`, {})
      await untilRun(engine, runId, 'cancelled')
      await until({ verdict: 'review', taskId: null })
      return runId
    }
    await add([invoice()])
    await cancelTask(1)
    const { decision } = await api.ok('POST', `${PATH}/decision`, { ...ACCEPT, version: 1 })
    expect(decision).toMatchObject({ ...ACCEPT, by: 'admin', version: 1 })

    await add([letter()])
    await api.ok('POST', `/runs/${await cancelTask(2)}/rerun`, { from: 'ask' })
    await asking(2)
    await add([letter('Eva Ruiz')])
    const { taskId } = await asking(3)
    expect(await list('/tasks?status=open')).toMatchObject([{ id: taskId }])
  })

  it('is refused where the verdict needs none', async () => {
    const { api, add, reviewed } = await lender(EASY)
    await add([invoice()])
    await reviewed(1)
    const { status, body } = await api.send('POST', `${PATH}/decision`, {
      choice: 'reject',
      version: 1,
    })
    expect([status, body.detail]).toEqual([409, expect.stringMatching('is approved')])
  })
})

onBothDatabases('A request', (stage) => {
  it('keeps the dossier incomplete until its document arrives, and again if that goes', async () => {
    const office = await lender(EASY, { stage: stage() })
    const { api, add, reviewed, withdraw, list } = office
    const old = await add([invoice(), letter()])
    await reviewed(1)
    const request = await api.ok('POST', `${PATH}/requests`, { type: 'letter' })
    const missing = [{ type: 'letter', count: 1, request: request.id }]
    expect(await reviewed(1)).toMatchObject({ complete: false, missing, verdict: null })
    expect((await taskFor(office, request)).payload).toMatchObject({
      kind: 'request',
      dossier: 'loan-17',
    })

    await api.ok('POST', `/documents/${old.id}/reprocess`, {})
    expect((await reviewed(2)).missing).toEqual(missing)

    const fresh = await add([letter('Eva Ruiz')])
    expect(await reviewed(3)).toMatchObject({
      ...{ complete: true, verdict: 'approved' },
      requests: [{ status: 'fulfilled', document: fresh.id }],
    })
    expect(await list('/tasks?status=open')).toEqual([])

    await withdraw(fresh)
    expect(await reviewed(4)).toMatchObject({
      missing,
      requests: [{ status: 'open', document: null }],
    })
    const task = await taskFor(office, request)
    await api.ok('POST', `/tasks/${task.id}/decision`, { choice: 'cancel' })
    await office.until({ verdict: 'approved', requests: [{ status: 'cancelled' }] })
  })
})

describe('A request', () => {
  it('keeps its place in the list, whatever the clock of the host that gave it its id', async () => {
    const { api, add, reviewed, dossier, engine, stage } = await lender(EASY)
    await add([invoice()])
    await reviewed(1)
    await api.ok('POST', `${PATH}/requests`, { description: 'First' })
    await engine.transaction((sql) =>
      sql.query(
        `UPDATE ${stage.schema}.dossier_requests SET id = 'ffffffff-ffff-7fff-bfff-ffffffffffff'`,
      ),
    )
    await api.ok('POST', `${PATH}/requests`, { description: 'Second' })
    expect((await dossier()).requests).toMatchObject([
      { description: 'First' },
      { description: 'Second' },
    ])
  })

  it('in words is fulfilled only by an upload that names it, even with its run cancelled', async () => {
    const office = await lender(EASY)
    const { api, add, reviewed } = office
    const request = await api.ok('POST', `${PATH}/requests`, {
      description: 'A note from the bank',
    })
    await api.ok('POST', `/runs/${(await taskFor(office, request)).runId}/cancel`, {})
    await add([invoice()])
    expect((await reviewed(1)).missing).toEqual([{ count: 1, request: request.id }])

    await add([['To whom it may concern']], { request: request.id })
    expect(await reviewed(2)).toMatchObject({
      verdict: 'approved',
      requests: [{ status: 'fulfilled' }],
    })
    await expect(add([letter()], { request: request.id })).rejects.toThrow(/409.*is fulfilled/)
    expect((await api.send('POST', `${PATH}/requests/${request.id}/cancel`, {})).status).toBe(409)
  })

  it('is fulfilled by a replacement, even one that a person had to accept first', async () => {
    const { api, add, post, ended, reviewed } = await lender(EASY)
    const { id } = await add([invoice()])
    await api.ok('POST', `${PATH}/requests`, { type: 'invoice', description: 'A newer one' })
    await post(`/documents/${id}/replace`, formOf(await textPdf([['FACTURA']])))
    expect((await ended(id)).status).toBe('in_review')
    await api.ok('POST', `/documents/${id}/accept`, {})
    expect((await reviewed(2)).requests).toMatchObject([{ status: 'fulfilled', document: id }])
  })

  it('that is cancelled before its task opens never opens one', async () => {
    const { api, engine, list, dossier } = await lender({}, { work: false })
    const { id } = await api.ok('POST', `${PATH}/requests`, { type: 'letter' })
    expect((await dossier()).complete).toBe(false)
    const cancelled = await api.ok('POST', `${PATH}/requests/${id}/cancel`, { note: 'A mistake' })
    expect(await api.ok('POST', `${PATH}/requests/${id}/cancel`, {})).toEqual(cancelled)
    await engine.work()
    await untilRun(engine, (await list('/runs'))[0].id, 'cancelled')
    expect([(await dossier()).complete, await list('/tasks')]).toEqual([true, []])
  })
})
