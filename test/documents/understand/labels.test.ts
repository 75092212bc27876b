import { describe, expect, test } from 'vitest'
import { outcome, read } from './support.ts'

function table(type, rows) {
  test.each(rows)('%s', (_name, text, labels, expected, options = {}) => {
    expect(outcome(read(text, type, labels, options))).toBe(expected)
  })
}

const SCAN = { confidence: 0.95 }
const ITEMS = `
Description        Qty      Price       Total
Towels               2      10.00       20.00`

describe('an amount is read', () => {
  // biome-ignore format: one case a line
  table('money', [
    ['beside its label', 'Total: 1,234.50', 'Total', '1234.50'],
    ['at the far right', `Total${' '.repeat(80)}1,234.50`, 'Total', '1234.50'],
    ['after dot leaders', 'Total . . . . . . . . . 12.50', 'Total', '12.50'],
    ['after glued dot leaders', 'Total...............125.00', 'Total', '125.00'],
    ['glued to its label', 'TOTAL:$12.50', 'Total', '12.50'],
    ['after its rate', 'IVA 16%          160.00', 'IVA', '160.00'],
    ['after its rate in brackets', 'VAT (7,5 %): 75,00', 'VAT', '75.00'],
    ['after a rate in a column of its own', 'IVA      16 %       $     160.00', 'IVA', '160.00'],
    ['after a count in brackets', 'Total (3 items)      60.00', 'Total', '60.00'],
    ['with a minus', 'Total     -$12.50', 'Total', '-12.50'],
    ['with a minus after its symbol', 'Total     €-12,50', 'Total', '-12.50'],
    ['with a minus behind', 'Total     12.50-', 'Total', '-12.50'],
    ['in brackets, as a negative', 'Total     ($12.50)', 'Total', '-12.50'],
    ['grouped by spaces', 'Total     1 234 567,80 €', 'Total', '1234567.80'],
    ['under a row of headings', 'Subtotal      Tax      Total\n  100.00    16.00     116.00', 'Total', '116.00'],
    ['under the first heading of a row', 'Total       Tax\n116.00      16.00', 'Total', '116.00'],
    ['at the right of its heading’s column', 'Tax             Total\n       16.00            116.00', 'Tax', '16.00'],
    ['under a heading with a rate', 'Subtotal     IVA 16%     Total\n100.00       16.00       116.00', 'IVA', '16.00'],
    ['past Subtotal', 'Subtotal    100.00\nTotal       116.00', 'Total', '116.00'],
    ['past Sub total', 'Sub total   100.00\nTotal       116.00', 'Total', '116.00'],
    ['past Sub-total', 'Total       116.00\nSub-total   100.00', 'Total', '116.00'],
    ['past Total tax', 'Total tax    16.00\nTotal       116.00', 'Total', '116.00'],
    ['past a longer label never seen', 'Total deposits   16.00\nTotal           116.00', 'Total', '116.00'],
    ['from Sub-total, for Subtotal', 'Sub-total   100.00', 'Subtotal', '100.00'],
    ['from Total a pagar', 'Total IVA        16.00\nTotal a pagar   116.00', 'Total', '116.00'],
    ['past a column of line items', `${ITEMS}\n\n                     Total       23.20`, 'Total', '23.20'],
    ['from Grand total, past line items', `${ITEMS}\n\n               Grand total       23.20`, 'Total', '23.20'],
    ['under a summary’s heading, past line items', `${ITEMS}\n\nTax       Total\n3.20      23.20`, 'Total', '23.20'],
    ['past running prose', 'Total   116.00\n\nA fee applies if the total is 500.00 or more in a month', 'Total', '116.00'],
    ['by a label of two lines', 'Amount\ndue         116.00', 'Amount due', '116.00'],
    ['by a label that OCR slipped on', 'T0TAL    116.00', 'Total', '116.00', SCAN],
    ['by a label with a wrong letter', 'Subtotai    100.00\nTotel    116.00', 'Total', '116.00', SCAN],
    ['with the O that OCR read for a 0', 'Total    1,2O4.50', 'Total', '1204.50', { confidence: 0.99 }],
    ['after a count in its line', 'Total        3        116.00', 'Total', '116.00'],
['after the base that it is a rate of', 'IVA     21%     100,00     21,00', 'IVA', '21.00'],
['after its base, in words', 'VAT 20% on 100.00     20.00', 'VAT', '20.00'],
['past a tax number', 'VAT No. 123456789\nVAT     20.00', 'VAT', '20.00'],
['past two lines that read as one label', 'Sub-total   100.00\nTax          16.00', ['Tax', 'Total tax'], '16.00'],
['past a rule that OCR read as a dash', 'Total — 116.00', 'Total', '116.00', { confidence: 0.85 }],
['from a label in another script', '合計:1,234円', '合計', '1234'],
  ])
})

describe('an amount is not guessed', () => {
  // biome-ignore format: one case a line
  table('money', [
    ['from a longer label alone', 'Subtotal   100.00\nTotal IVA   16.00', 'Total', undefined],
    ['from a label that may be another’s', 'Total deposits   16.00', 'Total', '(ambiguous)'],
    ['from line items alone', ITEMS, 'Total', '(ambiguous)'],
    ['from the next line’s label', 'Total\nDeposit 50.00', 'Total', undefined],
    ['between two of equal standing', 'Total   116.00\n\nTotal   120.00', 'Total', '(conflicting)'],
    ['among the columns of a line', 'Total     100.00     16.00     116.00', 'Total', '(conflicting)'],
['from 1.234 with no locale', 'Total   1.234', 'Total', '(ambiguous)'],
    ['from three decimals of pesos', 'Total   $1.234', 'Total', '(ambiguous)', { locale: 'es-MX' }],
    ['from malformed groups', 'Total   1,23,4.50', 'Total', '(invalid)'],
    ['from unclear characters', 'Total   116.00', 'Total', '(unclear)', { confidence: 0.55 }],
  ])
})

describe('a date is read', () => {
  const DUE = 'Due date: 2027-04-01\nDate: 2027-03-01\nDelivery date: 2027-03-09'
  // biome-ignore format: one case a line
  table('date', [
    ['past Due date and Delivery date', DUE, 'Date', '2027-03-01'],
    ['by the longer label', DUE, 'Due date', '2027-04-01'],
    ['past Fecha de vencimiento', 'Fecha de vencimiento   2027-04-01\nFecha de emisión       2027-03-01', 'Fecha', '2027-03-01'],
    ['among others on its line', 'Due date: 2027-04-01 Date: 2027-03-01 Page: 1', 'Date', '2027-03-01'],
    ['between dividers', 'No. 12 | Date 1 Mar 2027 | Due date 1 Apr 2027', 'Date', '2027-03-01'],
    ['under a centred heading', '   Due date            Date\n1 April 2027       1 March 2027', 'Date', '2027-03-01'],
    ['past a heading that wraps', 'Due            Invoice\ndate           date\n2027-04-01     2027-03-01', 'Date', '2027-03-01'],
    ['under a heading that wraps', 'Fecha de       Fecha de\nemisión        vencimiento\n2027-03-01     2027-04-01', ['Fecha de vencimiento'], '2027-04-01'],
    ['under the start of a heading that wraps', 'Fecha de       Fecha de\nemisión        vencimiento\n2027-03-01     2027-04-01', 'Fecha', '2027-03-01'],
    ['past a label that wraps under its value', 'Fecha de       2027-04-01\nvencimiento\n\nFecha          2027-03-01', 'Fecha', '2027-03-01'],
    ['after a place', 'Fecha: Mérida, Yuc., a 1 de marzo de 2027', 'Fecha', '2027-03-01'],
    ['with a weekday and an ordinal', 'Date    Monday, March 1st, 2027', 'Date', '2027-03-01'],
    ['with a time and a zone, unshifted', 'Fecha: 2027-03-01T23:59:00-06:00', 'Fecha', '2027-03-01'],
    ['under a label in two languages', 'Caducidad / Date of expiry\n25 03 2027', 'Date of expiry', '2027-03-25'],
['over two lines', 'Fecha     lunes, 1 de marzo\n          de 2027', 'Fecha', '2027-03-01'],
['by the locale', 'Date: 03/04/2027', 'Date', '2027-04-03', { locale: 'es-MX' }],
    ['by another locale', 'Date: 03/04/2027', 'Date', '2027-03-04', { locale: 'en-US' }],
    ['with a slip in its month', 'Date: 1 Novernber 2027', 'Date', '2027-11-01', SCAN],
    ['or left out, if only a longer label has one', 'Delivery date: 2027-03-09', 'Date', undefined],
    ['or flagged, if there is no such day', 'Date: 31/02/2027', 'Date', '(invalid)'],
  ])
})

describe('a text is read', () => {
  // biome-ignore format: one case a line
  table('text', [
    ...['N.º', 'Nº', 'N°', 'No.', 'Núm.', '#', 'número'].map((sign) => [
      `after Factura ${sign}`,
      `FACTURA ${sign} A-17`,
      'Factura N.º',
      'A-17',
    ]),
    ['glued to its label', 'Invoice No.:123', 'Invoice number', '123'],
    ['up to the next label', 'Customer: Ana Peña Due date: 2027-04-01', 'Customer', 'Ana Peña'],
    ['up to a divider', 'Invoice # INV-7 | Page 1', 'Invoice #', 'INV-7'],
    ['with a space in its code', 'Invoice no. FV 2027/17 of 1 March', 'Invoice no.', 'FV 2027/17'],
    ['under a row of headings', 'Invoice no.     Terms      Route\nINV-7           Net 30     North', 'Invoice no.', 'INV-7'],
    ['under a heading, with no digit to tell it by', 'Customer       Due date\nAna Peña       2027-04-01', 'Customer', 'Ana Peña'],
    ['beside its label, in a list of pairs', 'Customer     Ana Peña\nRoute        North', 'Customer', 'Ana Peña'],
    ['under its label, with another block at the right', `Bill to:${' '.repeat(50)}Thank you\nAna Peña`, 'Bill to', 'Ana Peña'],
    ['past a longer label', 'Customer number: 55\nCustomer: Ana Peña', 'Customer', 'Ana Peña'],
    ['past a title and a longer label', '^INVOICE\nHotel Sol\n\nInvoice date: 2027-03-01\nInvoice: 77', 'Invoice', '77'],
    ['past another thing’s number', 'Order No. 55\nNo. 77', 'No.', '77'],
    ['past running prose', 'Invoice number   A-17\n\nPlease quote the invoice number when you pay', 'Invoice number', 'A-17'],
    ['with a label’s word in it', 'Customer: Total Service Ltd', 'Customer', 'Total Service Ltd'],
    ['over the lines of an address', 'Domicilio: Calle 60 491\n           Centro, Mérida\nRFC: XAXX010101000', 'Domicilio', 'Calle 60 491 Centro, Mérida'],
    ['over the lines of a name on an ID', 'NOMBRE\nPEÑA\nLOPEZ\nANA MARIA\nDOMICILIO', 'Nombre', 'PEÑA LOPEZ ANA MARIA'],
['under a label in two languages', 'Apellidos/Surname\nPeña', 'Apellidos', 'Peña'],
['up to a date', 'Invoice No: A-12 1 March 2027', 'Invoice No', 'A-12'],
['after a # that OCR read as 4', 'Invoice 4:     A-12', 'Invoice #', 'A-12', { confidence: 0.85 }],
['without a NUL', 'Customer: Ana\0 Peña', 'Customer', 'Ana Peña'],
    ['or left out, if its place is empty', 'Customer:\nDate: 2027-03-01', 'Customer', undefined],
  ])
})
