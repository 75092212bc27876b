import { describe, expect, test } from 'vitest'
import { extract } from '../../../src/documents/understand/index.ts'
import { field, LETTER, LINE, outcome, page, pages, read } from './support.ts'

test('a reading says where its value is, and how it is written', () => {
  const { it } = extract(
    pages('Hotel Sol', '\n\nTotal   $1,234.50'),
    [field('money', ['Total'])],
    'es-MX',
  )
  expect(it).toMatchObject({ value: '1234.50', currency: 'MXN', text: '$1,234.50', page: 2 })
  expect(it?.box).toEqual(
    [0.05 + 8 * LETTER, 0.05 + LINE, 9 * LETTER, 0.011].map((side) => expect.closeTo(side)),
  )
})

test.each([
  ['Total   $10.00', 'en-US', '10.00', 'USD'],
  ['Total   $10.00', undefined, '10.00', undefined],
  ['Total   $10.00 USD', 'es-MX', '10.00', 'USD'],
  ['Total   $10.00 M.N.', 'es-MX', '10.00', 'MXN'],
  ['Moneda: USD\nTotal   $10.00', 'es-MX', '10.00', 'USD'],
  ['Total   10,00 €', 'es-MX', '10.00', 'EUR'],
  ['Total     CHF        10.00', undefined, '10.00', 'CHF'],
  ['Total (GBP)\n10.00', undefined, '10.00', 'GBP'],
  ['Total EUR     10', undefined, '10.00', 'EUR'],
  ['Total   ¥1,200', undefined, '1200', 'JPY'],
  ['Total   KWD 1.250', 'en-US', '1.250', 'KWD'],
  ['Total   10.00', 'es-MX', '10.00', undefined],
])('%j in %s is %s %s', (text, locale, value, currency) => {
  const reading = read(text, 'money', 'Total', { locale })
  expect([outcome(reading), reading?.currency]).toEqual([value, currency])
})

test('a date that can be read two ways has no value, and both options', () => {
  expect(read('Date: 03/04/2027', 'date', 'Date')).toMatchObject({
    value: null,
    doubt: 'ambiguous',
    options: ['2027-04-03', '2027-03-04'],
  })
})

test('a label on each page agrees with itself, or is in conflict', () => {
  const number = [field('text', ['Folio'])]
  expect(outcome(extract(pages('Folio: A-1', 'Folio: A-1'), number, undefined).it)).toBe('A-1')
  expect(extract(pages('Folio: A-1', 'Folio: A-2'), number, undefined).it).toMatchObject({
    value: null,
    doubt: 'conflicting',
    options: ['A-1', 'A-2'],
  })
})

test('a longer label of another field is not this one’s', () => {
  const fields = [field('money', ['Total']), field('money', ['Total general'], { id: 'all' })]
  expect(Object.keys(extract(pages('Total general   5.00'), fields, undefined))).toEqual(['all'])
})

test.each([0.02, -0.02])('far values keep to their labels on a page that slopes by %d', (slope) => {
  const far = ' '.repeat(85)
  const text = `Thank you for staying with us at the hotel by the sea this spring\nSubtotal${far}100.00\nTotal   ${far}116.00\nDeposit ${far} 50.00`
  expect(outcome(read(text, 'money', 'Total', { slope }))).toBe('116.00')
})

test('the order in which a file draws its words does not matter', () => {
  const drawn = page('Sub total    100.00\nTotal        1 116,00 €')
  drawn.words.reverse()
  expect(outcome(extract([drawn], [field('money', ['Total'])], undefined).it)).toBe('1116.00')
})

describe('a pattern', () => {
  const by = (text, pattern, labels: string[] = [], type = 'text') =>
    outcome(extract(pages(text), [field(type, labels, { pattern })], undefined).it)

  test('gives its first group, or else its whole match', () => {
    expect(by('Su póliza-AB123 vence', 'PÓLIZA-(\\w+)')).toBe('AB123')
    expect(by('Su póliza-AB123 vence', 'ab\\d+')).toBe('AB123')
  })

  test('reads across columns, and as the field’s type', () => {
    expect(by('Paid on        1 March 2027', 'paid on (.+)', [], 'date')).toBe('2027-03-01')
  })

  test('takes the match by its label, and doubts any other', () => {
    const text = 'Order: AB-111\nPolicy: AB-222\n\nClaim\nAB-333'
    expect(by(text, 'AB-\\d+', ['Policy'])).toBe('AB-222')
    expect(by(text, '^AB-\\d+$', ['Policy'])).toBe('AB-222')
    expect(by(text, 'AB-\\d+', ['Claim'])).toBe('AB-333')
    expect(by(text, 'AB-\\d+')).toBe('(conflicting)')
    expect(by('Order: AB-111', 'AB-\\d+', ['Policy'])).toBe('(ambiguous)')
  })

  test('does not take a neighbouring label, or its value, unless it spells the word out', () => {
    expect(by('Folio     Fecha\nABC       2027-03-01', '\\w+', ['Folio'])).toBe('ABC')
    expect(by('Folio:    Ruta:\nABC       Norte', '\\w+', ['Folio'])).toBe('ABC')
    expect(by('Folio:    Ruta: 12', '\\d+', ['Folio'])).toBe('(ambiguous)')
    expect(by('Status    Paid', 'paid|due', ['Status'])).toBe('Paid')
  })
})

test('a block’s other labels tell whether a value is beside its label or under it', () => {
  const fields = [field('text', ['Folio']), field('date', ['Fecha'], { id: 'date' })]
  const folio = (text) => outcome(extract(pages(text), fields, undefined).it)
  expect(folio('Folio         B-2\nA-1\nFecha\n2027-03-01')).toBe('A-1')
  expect(folio('Folio         B-2\nA-1\nFecha         2027-03-01')).toBe('B-2')
})

test('unclear amounts are trusted only if they add up', () => {
  const fields = ['Subtotal', 'IVA', 'Total'].map((id) => field('money', [id], { id }))
  const total = (sum) =>
    outcome(
      extract(
        [page(`Subtotal   100.00\nIVA         16.00\nTotal      ${sum}`, { confidence: 0.5 })],
        fields,
        undefined,
      ).Total,
    )
  expect(total('116.00')).toBe('116.00')
  expect(total('118.00')).toBe('(unclear)')
})

test('a page of 100,000 words is read to its end', () => {
  const crowded = page(`${'Total tax 1 '.repeat(33_333)}\nTotal   116.00`)
  for (const { box } of crowded.words.slice(0, -2)) box.splice(0, 1, box[0] / 4000)
  expect(outcome(extract([crowded], [field('money', ['Total'])], undefined).it)).toBe('116.00')
})
