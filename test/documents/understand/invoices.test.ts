import { expect, test } from 'vitest'
import { extract } from '../../../src/documents/understand/index.ts'
import { field, outcome, page } from './support.ts'

const FIELDS = [
  field('text', ['Invoice No.'], { id: 'number' }),
  field('date', ['Date'], { id: 'date' }),
  field('date', ['Due'], { id: 'due' }),
  field('text', ['Bill to', 'Cliente'], { id: 'customer' }),
  field('text', ['Tax ID'], { id: 'taxId' }),
  field('text', ['Address'], { id: 'address' }),
  field('money', ['Subtotal', 'Total sin IVA'], { id: 'subtotal' }),
  field('money', ['Tax', 'IVA'], { id: 'tax' }),
  field('money', ['Total'], { id: 'total' }),
]
const SUMS = { subtotal: '100.00', tax: '16.00', total: '116.00' }
const DATES = { date: '2027-03-01', due: '2027-04-01' }
const ANA = { customer: 'Ana Peña' }
const ITEM = 'Description    Qty    Price    Total\nSoap           10     10.00    100.00\n\n'
const COLUMNS = `Description    Subtotal    Tax      Total
Towels         20.00       3.20     23.20
Soap           80.00       12.80    92.80`
const FAR = ' '.repeat(40)

function check(drawn, expected) {
  const readings = extract([drawn], FIELDS, 'en-GB')
  const ids = Object.keys(expected)
  expect(Object.fromEntries(ids.map((id) => [id, outcome(readings[id])]))).toEqual(expected)
}

// biome-ignore format: one case a line
test.each([
  ['totals in a row with a count', `${ITEM}Total items    Subtotal    Tax      Total\n10             100.00      16.00    116.00`, SUMS],
  ['totals in the last row of the items', `${COLUMNS}\nTotal          100.00      16.00    116.00`, SUMS],
  ['no totals in items that add up', COLUMNS, { subtotal: '(ambiguous)', total: '(ambiguous)' }],
  ['totals over a note that starts with a figure', 'Subtotal    Tax\n100.00      16.00\n30 days net. Thank you', { subtotal: '100.00', tax: '16.00' }],
  ['totals that run along a line', 'Subtotal: 100.00 / GST 16%: 16.00', { subtotal: '100.00' }],
  ['a tax in the column after its rate', '% IVA     Cuota IVA\n16        16,00', { tax: '16.00' }],
  ['a tax after a rate with its sign first', 'Tax (%16): 16,00', { tax: '16.00' }],
  ['a subtotal that says it has no tax', 'Subtotal excl. VAT    100.00', { subtotal: '100.00' }],
  ['a label with a strange word, if the sum bears it out', 'Subtotal    100.00\nState tax    16.00\nTotal       116.00', SUMS],
  ['no credit as a debt, whatever the sum', 'Subtotal   100.00\nTax         16.00\nTotal      116.00 CR', { total: '(ambiguous)' }],
  ['values over a row of captions', 'A-17           Ana Peña     2027-03-01\nInvoice No.    Bill to      Date', { number: 'A-17', ...ANA, date: DATES.date }],
  ['values over a column of captions', '2027-03-01\nDate\n\n2027-04-01\nDue', DATES],
  ['no value over a label that is another label’s', 'Date\n2027-03-01\nDue', { date: DATES.date, due: undefined }],
  ['a date over another label’s date', '             Date\n             2027-03-01\nDue date:    2027-04-01', { date: DATES.date }],
  ['a date after a comma', 'Invoice No. A-17 of March 1, 2027, due April 1, 2027', { due: DATES.due }],
  ['a customer with the seller’s address at the right', `Bill to     ${FAR}Hotel Sol\nAna Peña    ${FAR}7 High St\n48 Mill Road\n\nDate    2027-03-01`, ANA],
  ['a customer under a longer heading', 'Datos del cliente\nAna Peña', ANA],
  ['a customer before a slash', 'Bill to: Ana Peña / Tax ID: B123', { ...ANA, taxId: 'B123' }],
  ['a customer before an unknown label', 'Bill to Ana Peña; Account 0323', ANA],
  ['an address with its number', 'Address: Calle 60, No. 491', { address: 'Calle 60, No. 491' }],
  ['a tax id in brackets', 'Hotel Sol (Tax ID: B123)', { taxId: 'B123' }],
])('a text invoice gives %s', (_name, text, expected) => check(page(text), expected))

test('a scan’s lines are as close as a text’s, though its boxes hold only the ink', () => {
  const drawn = page('A-17           2027-03-01\nInvoice No.    Date', { confidence: 0.95 })
  for (const { box } of drawn.words) box.splice(3, 1, 0.007)
  check(drawn, { number: 'A-17', date: DATES.date })
})

// biome-ignore format: one case a line
test.each([
  ['a number after a garbled sign', 'Invoice ns    26-5437', ['ns'], { number: '26-5437' }],
  ['amounts by short labels that lost or gained a letter', 'Total sin VA    100.00\nLIVA             16.00', ['VA', 'LIVA'], { subtotal: '100.00', tax: '16.00' }],
  ['no tax from a fax number', 'Fax    5551234', ['Fax'], { tax: undefined }],
  ['a date that lost a slash', 'Date    01/0327', [], { date: DATES.date }],
  ['no date from a month', 'Date    03/2027', [], { date: undefined }],
  ['a doubt if only a first digit spoils the sum', 'Subtotal   4,301.44\nTax          903.30\nTotal      6,204.74', [], { tax: '903.30', total: '(unclear)' }],
  ['a doubt if a currency is garbled', 'Total    6,889.81 KE', [], { total: '(ambiguous)' }],
  ['no doubt if a charge spoils it', 'Subtotal   4,301.44\nTax          903.30\nTotal      5,214.74', [], { total: '5214.74' }],
])('a scanned invoice gives %s', (_name, text, blurred: string[], expected) => {
  const drawn = page(text, { confidence: 0.95 })
  for (const word of drawn.words) if (blurred.includes(word.text)) word.confidence = 0.3
  check(drawn, expected)
})
