import { describe, expect, it } from 'vitest'
import { backOffice } from '../support.ts'

describe("A rule's document type", () => {
  it('is refused unless a requirement or a pipeline has it', async () => {
    const { api } = await backOffice({ work: false })
    const requires = [{ anyOf: ['passport', 'licence'] }]
    const put = (...rules) => api.send('PUT', '/dossier-types/loan', { requires, rules })
    const valid = { id: 'valid', check: 'notExpired', knockOut: true }
    const same = { id: 'same', check: 'equal' }

    const refused = await put(
      { ...valid, field: 'pasport.expires' },
      { ...same, fields: ['passport.name', 'Letter.name'] },
    )
    expect(refused.status).toBe(422)
    expect(refused.body.errors).toMatchObject([
      { field: 'rules.0.field', code: 'unknown_type' },
      { field: 'rules.1.fields.1', code: 'unknown_type' },
    ])

    const stored = await put(
      { ...valid, field: 'passport.expires' },
      { ...same, fields: ['passport.name', 'letter.name'] },
    )
    expect(stored.body).toMatchObject({ id: 'loan', version: 1 })
  })
})

describe("A rule's field", () => {
  const rule = (field) => ({
    requires: [{ type: field.split('.')[0] }],
    rules: [{ id: 'has', check: 'present', field }],
  })

  it('is refused, with the nearest, if the pipelines that know its type do not read it', async () => {
    const { api } = await backOffice({ work: false })
    const put = (field) => api.send('PUT', '/dossier-types/loan', rule(field))
    const { status, body } = await put('invoice.dtae')
    expect([status, body.errors]).toMatchObject([
      422,
      [{ field: 'rules.0.field', code: 'unknown_field' }],
    ])
    expect(body.detail).toContain('Did you mean "date"?')
    expect((await put('letter.signature')).status).toBe(422)

    const types = [{ id: 'letter', fields: [{ id: 'signature', labels: ['Firma'] }] }]
    await api.ok('PUT', '/pipelines/signed', { types })
    for (const field of ['letter.signature', 'letter.name'])
      expect((await put(field)).status).toBe(200)
  })

  it('may come before the pipeline that will read it', async () => {
    const { api } = await backOffice({ work: false, pipeline: {} })
    const put = async (field) => (await api.send('PUT', '/dossier-types/loan', rule(field))).status
    expect([await put('passport.expires'), await put('invoice.purchaseOrder')]).toEqual([200, 200])
    expect(await put('invoice.totl')).toBe(422)
  })
})

describe('An empty file', () => {
  it('does not replace a dossier type or a pipeline with one that asks for nothing', async () => {
    const { api } = await backOffice({ work: false })
    await api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'invoice' }] })
    for (const path of ['/dossier-types/loan', '/pipelines/invoices']) {
      const { status, body } = await api.send('PUT', path, new Uint8Array())
      expect([status, body.errors]).toMatchObject([422, [{ code: 'empty' }]])
      expect(await api.ok('GET', path)).toMatchObject({ version: 1 })
    }
  })
})
