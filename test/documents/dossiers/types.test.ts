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
