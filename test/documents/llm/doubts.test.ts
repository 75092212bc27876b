import { describe, expect, it } from 'vitest'
import { gate } from '../../support/engine.ts'
import { refusal } from '../../support/model.ts'
import { asking, modelOffice, SELLER, sellerOf } from './support.ts'

/** A document whose call got `reply`, an hour on. */
async function inDoubt(step = {}, reply = 'drop') {
  const office = await modelOffice({ pipeline: asking(step) })
  office.model.script.push(reply)
  const document = await office.read()
  const [doubt, ...others] = await office.doubts()
  expect(doubt).toMatchObject({ name: 'documents.llm-extract', state: 'needs_person' })
  expect(others).toEqual([])
  expect(office.model.calls).toHaveLength(1)
  const act = (action, body = {}) =>
    office.api.send('POST', `/effects/${doubt.id}/${action}`, { note: 'Checked', ...body })
  return { ...office, document, id: document.id, doubt, act }
}

describe('a paid call in doubt', () => {
  it('is not made again for a twin or for reprocessing, and one new call serves them all', async () => {
    const { id, document, doubt, api, model, read, reprocess, later, get, act, doubts } =
      await inDoubt()
    const held = { status: 'processing', effectId: doubt.id }
    expect(document).toMatchObject(held)
    const twin = await read()
    expect((await api.ok('GET', '/documents')).items).toMatchObject([held, held])
    expect([twin.status, (await reprocess(id)).status]).toEqual(['processing', 'processing'])
    expect(model.calls).toHaveLength(1)
    expect(await doubts()).toHaveLength(1)

    expect((await act('authorize-new')).status).toBe(200)
    expect([await later(id), await get(twin.id)].map(sellerOf)).toEqual([SELLER, SELLER])
    expect((await get(id)).effectId).toBeNull()
    expect(model.calls).toHaveLength(2)
    expect(await doubts()).toEqual([])
  })

  it('is made again once a person declares that it did not start', async () => {
    const { id, doubt, model, later, act } = await inDoubt({}, refusal(504))
    expect(doubt.error.message).toContain('answered 504. The call may have been charged')
    expect((await act('declare-not-started')).status).toBe(200)
    expect(sellerOf(await later(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(2)
  })

  it('cannot be confirmed, since its answer would still be missing, and says what to do', async () => {
    const { id, model, later, act } = await inDoubt()
    for (const body of [{}, { result: { stored: true } }]) {
      const refused = await act('confirm', body)
      expect(refused.status).toBe(422)
      expect(refused.body.detail).toContain('Authorize a new call, or abandon this one')
    }
    await act('authorize-new')
    expect(sellerOf(await later(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(2)
  })

  it.each(['authorize-new', 'declare-not-started'])(
    'fails its document when abandoned, and is bought again only after %s',
    async (action) => {
      const { id, model, later, reprocess, act } = await inDoubt()
      await act('abandon')
      const failed = { status: 'failed', error: { message: expect.stringContaining('abandoned') } }
      expect(await later(id)).toMatchObject(failed)
      expect(await reprocess(id)).toMatchObject(failed)
      expect(model.calls).toHaveLength(1)

      expect((await act(action)).status).toBe(200)
      expect(sellerOf(await reprocess(id))).toBe(SELLER)
      expect(model.calls).toHaveLength(2)
    },
  )

  it('does not hold its document if the step is optional', async () => {
    const { id, document, model, later, reprocess, act } = await inDoubt({ optional: true })
    const without = {
      status: 'completed',
      sections: [
        {
          fields: { number: { value: 'A-1001' } },
          warnings: [
            { step: 'llm-extract', message: expect.stringContaining('settle its effect') },
          ],
        },
      ],
    }
    expect(document).toMatchObject(without)
    expect(await reprocess(id)).toMatchObject(without)
    expect(model.calls).toHaveLength(1)

    await act('authorize-new')
    await later(id)
    expect(sellerOf(await reprocess(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(2)
  })

  it("is what a step's timeout leaves", async () => {
    const never = gate()
    const { doubt } = await inDoubt({ timeout: '3s' }, () => never.pass().then(() => 'drop'))
    expect(doubt.error.message).toBe('No answer came within 3s')
  })
})
