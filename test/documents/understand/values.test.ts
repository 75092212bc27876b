import { describe, expect, test } from 'vitest'
import { extract, foldText, locate, parseValue } from '../../../src/documents/understand/index.ts'
import {
  clabeCheckDigit,
  curpCheckDigit,
  rfcCheckDigit,
} from '../../../src/documents/understand/mexico.ts'
import { field, outcome, pages, read } from './support.ts'

// The examples that RENAPO, the SAT and the banks publish.
const CURP = 'HEGG560427MVZRRL04'
const RFC = 'GODE561231GR8'
const CLABE = '032180000118359719'

test.each([
  ['date', '2027-03-01', 'fa', '2027-03-01'],
  ['date', '2027-03-01', 'th', '2027-03-01'],
  ['date', '2027-03-01T23:30:00.000Z', 'en-US', '2027-03-01'],
  ['date', '1 March 2027 at 11:30 PM EST', 'ja', '2027-03-01'],
  ['date', '1º de marzo del 2027', 'de', '2027-03-01'],
  ['date', '01-SEP-27', undefined, '2027-09-01'],
  ['date', 'Sept. 3rd, 2027', undefined, '2027-09-03'],
  ['date', '15/mar/85', 'es-MX', '1985-03-15'],
  ['date', '1 марта 2027 г.', undefined, '2027-03-01'],
  ['date', '1. März 2027', 'es-MX', '2027-03-01'],
  ['date', '2027年3月1日', undefined, '2027-03-01'],
  ['date', '2027. 03. 01.', undefined, '2027-03-01'],
  ['date', '25/03/2027', undefined, '2027-03-25'],
  ['date', '03/04/2027', 'ja', '(ambiguous)'],
  ['date', '1405/12/10', undefined, '(invalid)'],
  ['date', '1/3/2570', 'es-MX', '(invalid)'],
  ['date', '29 Feb 2027', undefined, '(invalid)'],
  ['date', '2027-03-01 to 2027-04-01', undefined, '(invalid)'],
  ['date', 'tomorrow', undefined, '(invalid)'],
  ['money', '1234.50', 'de-DE', '1234.50'],
  ['money', '1234.5', 'fr-FR', '1234.50'],
  ['money', '1.234', 'de-DE', '1234.00'],
  ['money', '1,234', 'es-MX', '1234.00'],
  ['money', '1.250 KWD', 'de-DE', '1.250'],
  ['money', "1'234.50 chf", undefined, '1234.50'],
  ['money', '12,34,567.00', undefined, '1234567.00'],
  ['money', '١٬٢٣٤٫٥٠', undefined, '1234.50'],
  ['money', '99,- €', undefined, '99.00'],
  ['money', '12345678901234567890.12', undefined, '12345678901234567890.12'],
  ['money', '1.234', undefined, '(ambiguous)'],
  ['money', '1.234.50', undefined, '(invalid)'],
  ['money', '2 million', undefined, '(invalid)'],
  ['money', '1e5', undefined, '(invalid)'],
  ['number', '-0.125', 'de-DE', '-0.125'],
  ['number', '.5', undefined, '0.5'],
  ['number', '16 %', undefined, '16'],
  ['text', '  Ana\n Peña ', undefined, 'Ana Peña'],
  ['text', ' ', undefined, '(invalid)'],
  ['curp', CURP.toLowerCase(), undefined, CURP],
  ['rfc', 'GODE-561231-GR8', undefined, RFC],
  ['rfc', 'XAXX010101000', undefined, 'XAXX010101000'],
  ['rfc', 'GODE561231GR7', undefined, '(invalid)'],
  ['clabe', '032 180 00011835971 9', undefined, CLABE],
  ['clabe', CLABE.slice(1), undefined, '(invalid)'],
])('a typed %s %j in %s is %s', (type, text, locale, expected) => {
  const reading = parseValue(field(type), text, locale)
  expect(outcome(reading)).toBe(expected)
  expect(reading.value === null).toBe(expected.startsWith('('))
})

test('texts fold to the same whatever their accents, case and spacing', () => {
  expect(foldText(' José\u00a0 PEÑA\u200e\n')).toBe('jose pena')
})

describe('a Mexican id', () => {
  test('has the check digit of the published examples', () => {
    expect(curpCheckDigit(CURP.slice(0, -1))).toBe('4')
    expect(rfcCheckDigit(RFC.slice(0, -1))).toBe('8')
    expect(rfcCheckDigit('SAT970701NN')).toBe('3')
    expect(clabeCheckDigit(CLABE.slice(0, -1))).toBe('9')
  })

  test('is found by its shape, with no label', () => {
    const fields = ['curp', 'rfc', 'clabe'].map((type) => field(type, [], { id: type }))
    const found = extract(
      pages(`Ana ${CURP} y ${RFC}\nDeposite en 032 180 00011835971 9 hoy`),
      fields,
      undefined,
    )
    expect(Object.values(found).map(outcome)).toEqual([CURP, RFC, CLABE])
  })

  test('is mended only where its shape says whether a letter or a digit belongs', () => {
    expect(outcome(read('CURP HEGG56O427MVZRRLO4', 'curp', 'CURP'))).toBe(CURP)
    expect(outcome(read('RFC G0DE56I231GR8', 'rfc', 'RFC'))).toBe(RFC)
    const id = `GODE5612310A${rfcCheckDigit('GODE5612310A')}`
    expect(outcome(read(`RFC ${id.replace('0A', 'OA')}`, 'rfc', 'RFC'))).toBe('(invalid)')
  })

  test('keeps its Ñ', () => {
    const id = `PEÑ010203AB${rfcCheckDigit('PEÑ010203AB')}`
    expect(outcome(read(`RFC: ${id}`, 'rfc', 'RFC'))).toBe(id)
    expect(parseValue(field('rfc'), id, undefined).value).toBe(id)
  })

  test('with a wrong check digit is invalid, and shown as it is written', () => {
    expect(read('CLABE: 032180000118359718', 'clabe', 'CLABE')).toMatchObject({
      value: null,
      doubt: 'invalid',
      text: '032180000118359718',
    })
  })

  test('is told from another by its label, or else is in conflict', () => {
    const text = `RFC emisor: SAT970701NN3\nRFC receptor: ${RFC}`
    expect(outcome(read(text, 'rfc', 'RFC receptor'))).toBe(RFC)
    expect(outcome(read(text, 'rfc', 'RFC'))).toBe('(conflicting)')
  })
})

describe('a model’s answer', () => {
  const paper = pages(
    'Hotel Sol',
    'Emitida el 1 de marzo de 2027 por $1,234.50\nAna María        Vence 03/04/2027\nPeña, S.A.',
  )
  const find = (type, text, locale?) => locate(paper, field(type), text, locale)

  test('is found in the page’s own spelling', () => {
    expect(find('date', '2027-03-01')).toMatchObject({
      value: '2027-03-01',
      text: '1 de marzo de 2027',
      page: 2,
    })
    expect(find('money', '1234.5', 'es-MX')).toMatchObject({
      value: '1234.50',
      currency: 'MXN',
      text: '$1,234.50',
    })
    expect(find('text', 'ANA MARIA PEÑA SA')).toMatchObject({
      text: 'Ana María Peña, S.A',
      confidence: 0.95,
    })
  })

  test.each([
    ['date', '2027-03-02'],
    ['money', '234.50'],
    ['money', '1234.50 EUR'],
    ['text', 'Hotel So'],
  ])('%s %j is not on the page', (type, text) => {
    expect(outcome(find(type, text, 'es-MX'))).toBe('(not_on_page)')
  })

  test('does not settle what the page leaves open', () => {
    expect(outcome(find('date', '2027-04-03'))).toBe('(ambiguous)')
    expect(outcome(find('date', '2027-04-03', 'es-MX'))).toBe('2027-04-03')
  })
})
