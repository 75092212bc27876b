import { describe, expect, test } from 'vitest'
import { classify, SEPARATORS, split, textOf } from '../../../src/documents/understand/index.ts'
import { page, pages } from './support.ts'

const TYPES = [
  { id: 'invoice', keywords: ['factura', 'invoice', 'RFC'] },
  { id: 'statement', keywords: ['estado de cuenta', 'saldo', 'RFC'] },
  { id: 'id', keywords: ['credencial para votar', 'elección'] },
]
const BODY = '\n\nThe rooms were cleaned each day\nand the towels were changed'
const INVOICE = `^INVOICE${BODY}`
const STATEMENT = `^Estado de cuenta${BODY}`

test('a page’s text has its lines in order, and its columns apart', () => {
  const drawn = page('Hotel Sol        Factura 7\nMérida\0           1 de marzo')
  drawn.words.reverse()
  expect(textOf(drawn)).toBe('Hotel Sol\tFactura 7\nMérida\t1 de marzo')
  expect(textOf(page(''))).toBe('')
})

describe('a section’s type', () => {
  test.each([
    ['is sure from one keyword of one type', 'le enviamos su factura de marzo', 'invoice'],
    ['ignores accents and case', 'ELECCION', 'id'],
    ['allows for slips of OCR', 'ESTAD0 DE CUENIA', 'statement'],
    [
      'follows the title over a mention',
      `${STATEMENT}\npago de la factura 7 con tarjeta`,
      'statement',
    ],
    ['follows a keyword that no other type has', 'RFC\nsu saldo de marzo', 'statement'],
  ])('%s', (_name, text, type) => {
    const found = classify([page(text, { confidence: 0.9 })], TYPES)
    expect(found.type).toBe(type)
    expect(found.confidence).toBeGreaterThanOrEqual(0.8)
  })

  test.each([
    ['no keyword', BODY],
    ['a part of a word', 'manufactura, facturas y facturación'],
    ['a keyword that two types share', 'RFC'],
    ['a tie', 'la factura y el saldo'],
    ['a blank page', ''],
  ])('is not guessed from %s', (_name, text) => {
    expect(classify([page(text, { confidence: 0.9 })], TYPES)).toEqual({
      type: null,
      confidence: 0,
    })
  })
})

describe('sections', () => {
  const cut = (all, maxPages = 50) => split(all, TYPES, { maxPages, separators: SEPARATORS })

  test.each([
    ['end at a blank page', [BODY, '', BODY], [[1], [3]]],
    ['are never empty', ['', BODY, 'SEPARATOR', 'Hoja separadora', BODY, ''], [[2], [5]]],
    ['are none if all is blank', ['', ''], []],
    ['go on past a mention of a separator', [INVOICE, `One oil separator${BODY}`], [[1, 2]]],
    ['end where the type changes', [INVOICE, BODY, STATEMENT, INVOICE], [[1, 2], [3], [4]]],
    [
      'end where the type changes, with no title',
      [
        'le enviamos su factura de marzo',
        'Instituto Nacional\neste es su estado de cuenta y su saldo',
      ],
      [[1], [2]],
    ],
    [
      'go on past a mention of another type',
      [STATEMENT, `${BODY}\npago de la factura 7`],
      [[1, 2]],
    ],
    [
      'go on past a line item that names another type',
      [STATEMENT, `02/03/2027    Factura 77    100.00${BODY}`],
      [[1, 2]],
    ],
    ['go on under a repeated title', [INVOICE, INVOICE], [[1, 2]]],
    [
      'end where a count restarts',
      ['Page 1 of 2', 'Page 2 of 2', 'Página 1', 'Hoja 1/2', 'Hoja 2/2'],
      [[1, 2], [3], [4, 5]],
    ],
    [
      'go on past a reference to a page',
      [INVOICE, 'Continued from page 1 of 2', 'see page 1'],
      [[1, 2, 3]],
    ],
    [
      'go on while the count does, whatever the title',
      [`${INVOICE}\nPage 1 of 2`, `${STATEMENT}\nPage 2 of 2`],
      [[1, 2]],
    ],
    ['go on from a first page with no number', [INVOICE, 'Page 2'], [[1, 2]]],
    [
      'end where another type comes with a count of its own',
      ['^Credencial para votar', `${STATEMENT}\nPágina 2 de 2`],
      [[1], [2]],
    ],
    [
      'end where the type changes after a finished count',
      [`${INVOICE}\nPage 1 of 1`, `${STATEMENT}\nPage 2`],
      [[1], [2]],
    ],
    [
      'go on over the blank backs of a duplex scan',
      ['Page 1 of 2', '', 'Page 2 of 2', '', BODY],
      [[1, 3], [5]],
    ],
  ])('%s', (_name, texts, expected) => {
    expect(cut(pages(...texts))).toEqual(expected)
  })

  test('keep a page that could not be read', () => {
    const all = pages(INVOICE, '', BODY)
    all[1].state = 'unreadable'
    expect(cut(all)).toEqual([[1, 2, 3]])
  })

  test('end at the maximum length', () => {
    expect(cut(pages(INVOICE, BODY, BODY, BODY, BODY), 2)).toEqual([[1, 2], [3, 4], [5]])
  })
})
