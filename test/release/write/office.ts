import { expect } from 'vitest'
import { MIDDLING } from '../../documents/dossiers/support.ts'
import { textPdf } from '../../documents/files.ts'
import { INVOICES, invoice, letter, officeOf } from '../../documents/support.ts'

/** Leaves documents read and in review, a dossier to be decided and one that waits for a request. */
export async function leaveFilesWaiting({ api }) {
  const { read } = officeOf(api)
  const file = (pages, more = {}) => read(textPdf(pages), { pipeline: 'invoices', ...more })
  const until = (id, state) =>
    expect.poll(() => api.ok('GET', `/dossiers/${id}`)).toMatchObject(state)
  await api.ok('PUT', '/pipelines/invoices', INVOICES)
  await api.ok('PUT', '/dossier-types/loan', MIDDLING)
  for (const id of ['undecided', 'requesting'])
    await api.ok('PUT', `/dossiers/${id}`, { type: 'loan' })

  const completed = await file([invoice(), letter()], { dossier: 'undecided' })
  await until('undecided', { verdict: 'review', taskId: expect.any(String) })

  await api.ok('POST', '/dossiers/requesting/requests', { type: 'letter' })
  const inReview = await file([['FACTURA', 'Total: $9,000.00']], { dossier: 'requesting' })
  expect([completed.status, inReview.status]).toEqual(['completed', 'in_review'])
  await until('requesting', { complete: false, reviewPending: false })
  return { completed: completed.id, inReview: inReview.id }
}
