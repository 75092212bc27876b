import { describe, expect, it } from 'vitest'
import { onBothDatabases } from '../../support/engine.ts'
import { textPdf } from '../files.ts'
import { tablesWith } from '../routes/support.ts'
import { formOf, invoice, letter } from '../support.ts'
import { EASY, lender, MIDDLING, PATH } from './support.ts'

onBothDatabases('A dossier', (stage) => {
  it('follows its documents as they are filed, corrected and withdrawn', async () => {
    const fields = ['letter.name']
    const type = {
      requires: [{ type: 'invoice' }, { anyOf: ['letter', 'passport'], count: 2 }],
      rules: [{ id: 'one-person', check: 'equal', fields, knockOut: true }],
    }
    const { api, add, dossier, reviewed, withdraw, list, subscribe } = await lender(type, {
      stage: stage(),
    })
    const events = await subscribe()
    expect(await dossier()).toMatchObject({ version: 0, complete: false, reviews: [] })

    await add([invoice(), letter('Ana Ruiz Peña')])
    expect(await reviewed(1)).toMatchObject({
      missing: [{ anyOf: ['letter', 'passport'], count: 1 }],
      checklist: [{ found: [{ section: '1' }] }, { found: [{ section: '2', type: 'letter' }] }],
      documents: [{ name: 'sample.pdf', version: 1, types: ['invoice', 'letter'] }],
      reviews: [{ version: 1, verdict: null, basis: 'incomplete', decision: null }],
    })

    const second = await add([letter('Eva Ruiz')])
    const rejected = await reviewed(2)
    expect(rejected).toMatchObject({ complete: true, verdict: 'rejected', score: 0 })
    expect(rejected.reviews[1].reasons[0].evidence[1]).toEqual({
      ...{ document: second.id, version: 1, section: '1' },
      ...{ type: 'letter', field: 'name', code: 'different' },
    })
    expect(JSON.stringify(rejected)).not.toMatch(/Ruiz/)

    await api.ok('POST', `/documents/${second.id}/sections/1/corrections`, {
      fields: { name: { value: 'RUIZ PENA, ANA' } },
    })
    expect(await reviewed(3)).toMatchObject({
      ...{ verdict: 'approved', taskId: null },
      documents: [{ version: 1 }, { version: 2 }],
    })

    await withdraw(second)
    expect(await reviewed(4)).toMatchObject({ complete: false, verdict: null, documents: [{}] })
    const history = (await list(`${PATH}/history`)).reverse()
    expect(history.map(({ version, event, cause }) => `${version} ${cause ?? event}`)).toEqual([
      ...['0 created', '1 uploaded', '1 reviewed', '2 uploaded', '2 reviewed'],
      ...['3 corrected', '3 reviewed', '4 withdrawn', '4 reviewed'],
    ])
    await expect
      .poll(() => events.toSorted((a, b) => a.version - b.version))
      .toMatchObject([
        { dossier: 'loan-17', version: 2, verdict: 'rejected', decision: null, current: true },
        { dossier: 'loan-17', version: 3, verdict: 'approved', score: 1 },
      ])
  })

  it('is erased with its documents, and leaves a tombstone that takes nothing more', async () => {
    const office = await lender(MIDDLING, { stage: stage() })
    const { api, add, asking, dossier, list, get } = office
    await api.ok('PUT', PATH, { type: 'loan', name: 'Ana Ruiz' })
    const { id } = await add([invoice()])
    await asking(1)
    await api.ok('POST', `${PATH}/decision`, { choice: 'accept', version: 1, note: 'Ruiz called' })
    expect((await dossier()).decision.note).toBe('Ruiz called')
    const asked = await api.ok('POST', `${PATH}/requests`, { type: 'letter' })
    await api.ok('POST', `${PATH}/requests/${asked.id}/cancel`, { note: 'Ruiz has none' })
    await api.ok('POST', `${PATH}/requests`, { description: "Ana Ruiz's payslip" })

    await api.ok('DELETE', PATH)
    await api.ok('DELETE', PATH)
    expect(await dossier()).toMatchObject({
      ...{ erasedAt: expect.any(String), name: null, reviewPending: false, decision: null },
      ...{ documents: [], pending: [], requests: [], reviews: [] },
    })
    expect((await get(id)).status).toBe('erased')
    expect(await list(`${PATH}/history`)).toMatchObject([{ event: 'erased', by: 'admin' }])
    expect([await list('/dossiers'), await list('/tasks?status=open')]).toEqual([[], []])
    expect(await tablesWith(office, 'Ruiz')).toEqual([])
    await expect(add([invoice()])).rejects.toThrow(/409.*was erased/)
    expect((await api.send('PUT', PATH, { type: 'loan' })).status).toBe(409)
  })
})

describe('Dossiers', () => {
  it('are made by an ingest key, once, and refuse what names nothing', async () => {
    const { api, withRole, list, post } = await lender(EASY, { work: false })
    const ingest = await withRole('ingest')
    const made = await ingest.ok('PUT', '/dossiers/loan-18', { type: 'loan', name: 'Ana' })
    expect(made).toMatchObject({ version: 0, missing: [{ type: 'invoice', count: 1 }] })
    expect(await ingest.ok('PUT', '/dossiers/loan-18', { type: 'loan' })).toEqual(made)
    expect(await ingest.ok('GET', '/dossiers/loan-18')).toMatchObject(made)

    await api.ok('PUT', '/dossier-types/claim', {})
    const upload = async (query) => post(`/documents?${query}`, formOf(await textPdf([invoice()])))
    const refusals = [
      await api.send('PUT', '/dossiers/loan-18', { type: 'claim' }),
      await api.send('PUT', '/dossiers/loan-19', { type: 'lone' }),
      await api.send('PUT', '/dossiers/a%20b', { type: 'loan' }),
      await api.send('POST', `${PATH}/reviews`),
      await upload('dossier=loan-19'),
      await upload(`dossier=loan-17&request=${crypto.randomUUID()}`),
    ]
    expect(refusals.map(({ status, body }) => `${status} ${body.detail}`)).toEqual(
      [
        /409 .* is of type "loan"/,
        /422 There is no dossier type "lone"/,
        /422 The path is not valid/,
        /409 .* nothing to review/,
        /422 There is no dossier "loan-19"/,
        /422 .* has no request/,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
    expect(await list('/documents')).toEqual([])
  })

  it('are listed by their standing, a page at a time', async () => {
    const { api, add, asking, list } = await lender(MIDDLING)
    await api.ok('PUT', '/dossier-types/claim', {})
    await api.ok('PUT', '/dossiers/claim-1', { type: 'claim' })
    await api.ok('PUT', '/dossiers/loan-18', { type: 'loan', name: 'María Núñez' })
    await add([invoice()])
    await asking(1)
    const ids = async (query) => (await list(`/dossiers?${query}`)).map(({ id }) => id)

    expect(await ids('type=loan')).toEqual(['loan-18', 'loan-17'])
    expect(await ids('search=NUNEZ mar')).toEqual(['loan-18'])
    expect(await ids('search=Loan-17')).toEqual(['loan-17'])
    expect(await ids('search=%25')).toEqual([])
    expect(await ids('complete=false')).toEqual(['loan-18'])
    expect(await ids('verdict=none')).toEqual(['loan-18', 'claim-1'])
    expect(await ids('verdict=review&decision=none')).toEqual(['loan-17'])
    await api.ok('POST', `${PATH}/decision`, { choice: 'reject', version: 1 })
    expect(await ids('verdict=review&decision=none')).toEqual([])
    expect(await ids('decision=reject')).toEqual(['loan-17'])

    expect(await ids(`cursor=${(await api.ok('GET', '/dossiers?limit=2')).next}`)).toEqual([
      'loan-17',
    ])
    const { next } = await api.ok('GET', `${PATH}/history?limit=3`)
    expect(await list(`${PATH}/history?cursor=${next}`)).toMatchObject([{ event: 'created' }])
  })

  it("keep each review's version of their type, and try an unsaved one without a trace", async () => {
    const { api, add, reviewed, dossier, list } = await lender(EASY)
    await add([invoice()])
    const before = await reviewed(1)
    const strict = { ...MIDDLING, bands: { approve: 1, reject: 0.6 } }
    expect(await api.ok('POST', `${PATH}/trials`, strict)).toMatchObject({
      ...{ verdict: 'rejected', score: 0.5 },
      reasons: [{ code: 'passed' }, { code: 'too_low', message: 'invoice.total is under 5000.' }],
    })
    await api.ok('PUT', '/dossier-types/loan', strict)
    await api.ok('PUT', '/dossier-types/loan', strict)
    expect(await list('/dossier-types/loan/versions')).toMatchObject([
      { version: 2 },
      { version: 1 },
    ])
    expect(await api.ok('GET', '/dossier-types/loan?version=1')).toMatchObject(EASY)
    expect(await dossier()).toEqual(before)

    expect(await api.ok('POST', `${PATH}/reviews`)).toMatchObject({ verdict: null })
    expect((await reviewed(1)).reviews).toMatchObject([
      { version: 1, typeVersion: 1, verdict: 'approved' },
      { version: 1, typeVersion: 2, verdict: 'rejected' },
    ])
  })
})
