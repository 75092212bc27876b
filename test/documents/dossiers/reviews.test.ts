import { PermanentError } from 'certeza'
import { catalogueEntry } from 'certeza/documents'
import { describe, expect, it, vi } from 'vitest'
import { coreOf } from '../../../src/engine/engine.ts'
import { gate, onBothDatabases, times, untilRun } from '../../support/engine.ts'
import { INVOICES, invoice } from '../support.ts'
import { EASY, lender, lenderWithClock, MIDDLING, PATH } from './support.ts'

/** Options under which each section's last step is `linger`, called with its invoice's number. */
function slowly(linger, step = {}) {
  const run = async ({ fields }) => (await linger(fields.number?.value)) ?? null
  const steps = ['split', 'read-text', 'classify', 'extract'].map((use) => ({ use }))
  return {
    entries: [catalogueEntry({ name: 'linger', gives: 'data', run })],
    pipeline: { ...INVOICES, steps: [...steps, { use: 'linger', ...step }] },
  }
}

const reviewRuns = ({ list }) => list('/runs?workflow=documents.dossier')

async function untilWaiting(office) {
  await expect
    .poll(async () => (await reviewRuns(office)).map(({ status }) => status))
    .toContain('waiting')
}

/** Holds the next read of a blob, which with no document in flight is a review's. */
function holdReview({ engine }) {
  const held = gate()
  const { blobs } = coreOf(engine)
  const forTenant = blobs.forTenant.bind(blobs)
  const spy = vi.spyOn(blobs, 'forTenant').mockImplementation((tenant) => {
    const own = forTenant(tenant)
    async function get(...given) {
      spy.mockRestore()
      await held.pass()
      return own.get(...given)
    }
    return { ...own, get }
  })
  return held
}

onBothDatabases('Ten uploads at once', (stage) => {
  it('make ten versions and at most two reviews, though they finish one by one', async () => {
    const gates = new Map(times(10, (n) => [`A-${n}`, gate()]))
    const options = slowly((number) => gates.get(number).pass())
    const office = await lender(EASY, { ...options, stage: stage() })
    await Promise.all([...gates.keys()].map((number) => office.send([invoice(number)])))
    let version = 0
    while (gates.size > 0) {
      const arrivals = [...gates].map(([number, { reached }]) => reached.then(() => number))
      const number = await Promise.race(arrivals)
      gates.get(number).open()
      gates.delete(number)
      await office.until({ version: ++version })
    }

    await expect
      .poll(async () => new Set((await reviewRuns(office)).map(({ status }) => status)))
      .toEqual(new Set(['completed']))
    const { reviews, ...dossier } = await office.dossier()
    expect(dossier).toMatchObject({ version: 10, verdict: 'approved', pending: [] })
    expect(reviews.length).toBeLessThanOrEqual(2)
    expect(reviews.filter(({ version }) => version === 10)).toEqual([reviews.at(-1)])
    expect(reviews.at(-1).reasons[0].evidence).toHaveLength(10)
  })
})

describe('A review', () => {
  it.each(['fails', 'goes to review', 'is withdrawn'])(
    'stops waiting when the last document in flight %s',
    async (fate) => {
      const held = gate()
      const options = slowly(async (number) => {
        if (number === 'A-1001') return
        await held.pass()
        if (fate === 'fails') throw new PermanentError('Out of order')
      })
      const office = await lender(EASY, options)
      const late = await office.send([fate === 'fails' ? invoice('A-2') : ['FACTURA']])
      await held.reached
      await office.add([invoice()])
      await untilWaiting(office)
      expect(await office.dossier()).toMatchObject({
        ...{ version: 1, reviewPending: true, reviews: [] },
        pending: [{ id: late.id, status: 'processing' }],
      })

      if (fate === 'is withdrawn') await office.withdraw(late)
      else held.open()
      expect((await office.reviewed(1)).reviews).toHaveLength(1)
    },
  )

  it('that is under way finishes, opens no stale task, and exactly one more follows', async () => {
    const office = await lender(MIDDLING)
    const { api, add, asking, withdraw, list, subscribe } = office
    const added = [await add([invoice('A-1')]), await add([invoice('A-2')]), await add([invoice()])]
    const earlier = (await asking(3)).reviews.length
    const events = await subscribe()

    const held = holdReview(office)
    await api.ok('POST', `${PATH}/reviews`)
    await held.reached
    await withdraw(added[0])
    await withdraw(added[1])
    held.open()

    const { reviews, taskId } = await asking(5)
    expect(reviews.slice(earlier).map(({ version }) => version)).toEqual([3, 5])
    expect(await list('/tasks?status=open')).toMatchObject([{ id: taskId }])
    await expect
      .poll(() => events.map(({ version, current }) => `${version} ${current}`).sort())
      .toEqual(['3 false', '5 true'])
  })

  it('gives no verdict on a document that is erased as it reads', async () => {
    const office = await lender({ ...EASY, rules: [{ ...EASY.rules[0], knockOut: true }] })
    const { id } = await office.add([invoice()])
    await office.reviewed(1)
    const held = holdReview(office)
    await office.api.ok('POST', `${PATH}/reviews`)
    await held.reached
    await office.withdraw({ id })
    await office.api.ok('DELETE', `/documents/${id}`)
    held.open()
    expect((await office.reviewed(2)).reviews).toMatchObject([
      { version: 1, verdict: 'approved' },
      { version: 2, verdict: null },
    ])
  })

  it('can be had at once after an operator cancelled the one that waited', async () => {
    const held = gate()
    const options = slowly((number) => (number === 'A-2' ? held.pass() : undefined))
    const office = await lender(EASY, options)
    await office.send([invoice('A-2')])
    await office.add([invoice()])
    const { runId } = await office.dossier()
    await untilWaiting(office)
    await office.api.ok('POST', `/runs/${runId}/cancel`, {})
    await untilRun(office.engine, runId, 'cancelled')

    await office.api.ok('POST', `${PATH}/reviews`)
    expect(await office.reviewed(1)).toMatchObject({ verdict: 'approved', pending: [{}] })
    held.open()
    await office.reviewed(2)
  })

  it('waits ten minutes at most for a document that is stuck', async () => {
    const stuck = (number) => {
      if (number === 'A-2') throw new Error('The provider is away')
    }
    const { send, engine, dossier } = await lenderWithClock(
      EASY,
      slowly(stuck, { retry: { delay: '1d', maxDelay: '1d' } }),
    )
    await send([invoice('A-2')])
    await send([invoice()])
    await engine.skip('5m')
    expect(await dossier()).toMatchObject({ version: 1, reviews: [] })
    await engine.skip('6m')
    expect(await dossier()).toMatchObject({ verdict: 'approved', pending: [{}], reviews: [{}] })
  })

  it("goes by the database's date, and is recorded once though its worker dies", async () => {
    const rules = [{ id: 'recent', check: 'maxAge', field: 'invoice.date', days: 90 }]
    const { api, send, engine, dossier } = await lenderWithClock({ rules })
    engine.crashAt('review')
    await send([invoice()])
    await engine.skip('91d')
    expect((await dossier()).reviews).toMatchObject([{ verdict: 'approved' }])
    await api.ok('POST', `${PATH}/reviews`)
    await engine.settle()
    expect((await dossier()).reviews).toMatchObject([
      { verdict: 'approved' },
      { verdict: 'rejected', reasons: [{ code: 'too_old' }] },
    ])
  })
})
