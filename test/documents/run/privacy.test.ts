import { expect, it } from 'vitest'
import { dump } from '../../server/support.ts'
import { onBothDatabases } from '../../support/engine.ts'
import { scannedPdf, textPdf, truncated } from '../files.ts'
import { backOffice, invoice, letter } from '../support.ts'

const MARKER = 'Zanahoria'

onBothDatabases('a phrase in a document', (stage) => {
  it('is in no table and no log, whatever is done with the document', async () => {
    const { read, ended, api, database, logs } = await backOffice({ stage: stage() })
    const rules = [{ id: 'named', check: 'matches', field: 'letter.name', pattern: '^Nadie$' }]
    await api.ok('PUT', '/dossier-types/loan', { requires: [{ type: 'letter' }], rules })
    await api.ok('PUT', '/dossiers/loan-17', { type: 'loan' })
    const into = { pipeline: 'invoices', dossier: 'loan-17' }

    const text = await textPdf([invoice(`${MARKER}-1`), letter(MARKER)])
    const typed = await read(text, into)
    const scanned = await read(scannedPdf([letter(MARKER)], { small: true }), into)
    expect(scanned.sections[0].fields.name.value).toBe(MARKER)
    const doubtful = await read(textPdf([['FACTURA', `Fecha: ${MARKER}`]]), into)
    expect(doubtful.status).toBe('in_review')
    expect((await read(truncated(text), into)).status).toBe('failed')

    const correct = (fields, key) =>
      api.send(
        'POST',
        `/documents/${typed.id}/sections/1/corrections`,
        { fields },
        { 'idempotency-key': key },
      )
    expect((await correct({ date: { value: MARKER } }, 'refused')).status).toBe(422)
    expect((await correct({ number: { value: `${MARKER}-2` } }, 'taken')).status).toBe(200)
    await api.ok('POST', `/documents/${typed.id}/reprocess`, {}, { 'idempotency-key': 'again' })
    expect((await ended(typed.id)).sections[0].fields.number.value).toBe(`${MARKER}-2`)
    await expect
      .poll(async () => (await api.ok('GET', '/dossiers/loan-17')).reviews.length)
      .toBeGreaterThan(0)

    const rows = await dump(database)
    expect(rows).toContain(typed.runId)
    expect(rows.toLowerCase()).not.toContain(MARKER.toLowerCase())
    expect(JSON.stringify(logs)).toContain('/documents')
    expect(JSON.stringify(logs)).not.toContain(MARKER)
  })
})
