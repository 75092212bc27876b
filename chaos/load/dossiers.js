import { typed } from '../../dist/cli/demo/loans/print.js'

const PIPELINE = {
  locale: 'en-US',
  types: [
    {
      id: 'invoice',
      keywords: ['invoice'],
      fields: [
        { id: 'number', labels: ['Invoice number'], required: true },
        { id: 'total', type: 'money', labels: ['Total'] },
      ],
    },
  ],
}
const LOAN = {
  requires: [{ type: 'invoice', count: 2 }],
  rules: [
    { id: 'usual', check: 'range', field: 'invoice.total', max: 1000 },
    { id: 'possible', check: 'range', field: 'invoice.total', max: 5000, knockOut: true },
  ],
}
/** The total of its invoices that earns a dossier each verdict. */
const TOTALS = { review: '2,400.00', approved: '640.00', rejected: '9,100.00' }
const VERDICTS = ['review', 'approved', 'review', 'rejected']

export async function openLender({ call }, tenant, subscriberUrl) {
  await call('PUT', `${tenant}/pipelines/invoices`, PIPELINE)
  await call('PUT', `${tenant}/dossier-types/loan`, LOAN)
  const subscription = { url: subscriberUrl, events: ['dossier.verdict'] }
  await call('PUT', `${tenant}/subscriptions/lender`, subscription)
}

/** `choice` is what its reviewer will decide, if anybody ever does. */
export const planDossier = (count, random) => ({
  id: `loan-${count}`,
  verdict: VERDICTS[count % VERDICTS.length],
  choice: count % 8 === 2 ? undefined : random.pick(['accept', 'reject']),
  documents: [],
})

/** Writes in `dossier` what has been acknowledged. */
export async function fileDossier({ call }, dossier) {
  const { tenant, id, verdict } = dossier
  await call('PUT', `${tenant}/dossiers/${id}`, { type: 'loan' })
  const path = `${tenant}/documents?pipeline=invoices&dossier=${id}`
  for (const letter of ['A', 'B']) {
    const form = new Response(await invoice(`${letter}-${id.slice(5)}`, TOTALS[verdict]))
    const bytes = Buffer.from(await form.arrayBuffer())
    dossier.documents.push((await call('POST', path, bytes, form.headers.get('content-type'))).id)
  }
}

async function invoice(number, total) {
  const marks = [
    [50, 50, 20, 'INVOICE', true],
    [50, 100, 11, `Invoice number: ${number}`],
    [50, 130, 11, 'Shelving for the north warehouse, delivered and assembled'],
    [50, 160, 11, `Total: $${total}`],
  ]
  const form = new FormData()
  form.append('file', new Blob([await typed([{ size: [612, 792], marks }])]), `${number}.pdf`)
  return form
}
