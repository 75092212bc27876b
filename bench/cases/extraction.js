import { invoices } from '../invoices/corpus.js'
import { HELD_OUT } from '../invoices/held-out.js'
import { score, tally } from '../invoices/score.js'
import { tuningInvoices } from '../invoices/tuning.js'

/** Counts only, so that the held-out layouts teach nothing. No OCR comes from a cache. */
export default async function measure(_database, { set, form }) {
  return tally(await score(set === 'tuning' ? tuningInvoices() : invoices(set, HELD_OUT), form))
}
