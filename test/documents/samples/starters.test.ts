import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import { afterAll, expect, test } from 'vitest'
import { createReader } from '../../../dist/documents/reading/reader.js'
import { typed } from '../../../src/cli/demo/loans/print.ts'
import { SPARES } from '../../../src/cli/demo/loans/samples.ts'
import { DossierType } from '../../../src/documents/dossiers/dossier-type.ts'
import { areSame } from '../../../src/documents/dossiers/same.ts'
import { isSure } from '../../../src/documents/model/field.ts'
import { Pipeline } from '../../../src/documents/model/pipeline.ts'
import { starters } from '../../../src/documents/starters/index.ts'
import { classify, extract } from '../../../src/documents/understand/index.ts'

test.each(['en', 'es'])(
  'every starter in %s is valid, and its rules name its own fields',
  (language) => {
    for (const { pipeline, dossierType } of starters(language)) {
      const { types } = Pipeline.parse(pipeline)
      const { requires, rules } = DossierType.parse(dossierType ?? {})
      const fields = types.flatMap((type) => type.fields.map(({ id }) => `${type.id}.${id}`))
      expect(fields).toEqual(
        expect.arrayContaining(rules.flatMap((rule) => rule.fields ?? rule.field)),
      )
      expect(types.map(({ id }) => id)).toEqual(
        expect.arrayContaining(requires.flatMap(({ type, anyOf }) => anyOf ?? type)),
      )
    }
  },
)

test('the language changes the names, and nothing that is read or decided', () => {
  const unnamed = (language) =>
    JSON.stringify(starters(language), (key, value) => (key === 'name' ? undefined : value))
  expect(unnamed('es')).toBe(unnamed('en'))
  expect(starters('es')[0].pipeline.types[0].name).toBe('Factura')
  expect(starters('en')[0].pipeline.types[0].name).toBe('Invoice')
})

const reader = createReader({ processes: 1 })
afterAll(() => reader.close())

/** The type that the starter gives a page, all that it reads, and the values that it is sure of. */
async function read(starter, paper) {
  const { types, locale } = Pipeline.parse(starters('en').find(({ id }) => id === starter).pipeline)
  const bytes = await typed([paper])
  const stream = async () => Readable.from([bytes])
  const file = { id: randomUUID(), type: 'application/pdf', size: bytes.length, stream }
  const pages = [{ ...(await reader.readText(file, 1)), number: 1 }]
  const { type } = classify(pages, types)
  const readings = extract(pages, types.find(({ id }) => id === type)?.fields ?? [], locale)
  const sure = Object.entries(readings).filter(([, reading]) => isSure(reading))
  return { type, readings, ...Object.fromEntries(sure.map(([id, { value }]) => [id, value])) }
}

test('the loan starter tells its documents apart, and reads what its rules need', async () => {
  const [card, bill, statement] = await Promise.all(
    SPARES.scan.papers.map((paper) => read('mx-loan', paper)),
  )
  const expires = String(new Date().getFullYear() + 7)
  const [name, date] = ['Rafael Muestra Demo', expect.stringMatching(/^\d{4}-\d\d-\d\d$/)]
  expect(card).toMatchObject({
    type: 'ine',
    name: 'MUESTRA DEMO RAFAEL',
    curp: 'MUDR020915HPLSMFA7',
    expires,
  })
  expect(bill).toMatchObject({ type: 'proof-of-address', name, date })
  expect(statement).toMatchObject({
    type: 'bank-statement',
    name,
    date,
    rfc: 'MUDR020915H64',
    clabe: '999650004567891248',
    balance: '6420.50',
  })
})

test("a passport gives its expiry, and a name that equals its holder's", async () => {
  const cells = [
    ['Apellidos / Surname', 'MUESTRA DEMO'],
    ['Nombres / Given names', 'RAFAEL'],
    ['Nacionalidad / Nationality', 'MEXICANA'],
    ['Fecha de expedición / Date of issue', '04 03 2025'],
    ['Fecha de caducidad / Date of expiry', '04 03 2035'],
  ]
  const marks = [
    [30, 15, 16, 'PASAPORTE / PASSPORT'],
    ...cells.flatMap(([label, value], row) => [
      [150, 50 + row * 36, 8, label],
      [150, 61 + row * 36, 12, value],
    ]),
    [30, 260, 12, 'P<MEXMUESTRA<DEMO<<RAFAEL<<<<<<<<<<<<<<<<<<<'],
  ]
  const passport = await read('mx-loan', { size: [486, 306], marks })
  expect(passport).toMatchObject({
    type: 'passport',
    surnames: 'MUESTRA DEMO',
    expires: '2035-03-04',
  })
  expect(areSame([{ value: passport.readings.name.value }, { value: 'Rafael Muestra Demo' }])).toBe(
    true,
  )
})

test('the invoice starter reads an invoice', async () => {
  expect(await read('invoices', SPARES.invoice.papers[0])).toMatchObject({
    type: 'invoice',
    number: 'EA-2043',
    tax: '92.00',
    total: '1242.00',
  })
})
