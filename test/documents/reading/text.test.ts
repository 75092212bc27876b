import { degrees, PDFHexString, PDFName, rgb, StandardFonts } from '@cantoo/pdf-lib'
import { convertSVGTextToPath } from '@napi-rs/canvas'
import { describe, expect, test } from 'vitest'
import { cleanText } from '../../../src/documents/reading/words.ts'
import {
  bindImages,
  lockedPdf,
  newPdf,
  pageImage,
  savePdf,
  scannedPdf,
  textPdf,
  typeset,
} from '../files.ts'
import { FITS, fitOf, LINES, OCR, sharedReader, source, TEXT, textOf } from './support.ts'

const reader = sharedReader()
const small = { small: true }
const read = async (pdf) => reader.readText(source(await savePdf(pdf)), 1)
const scan = async () => bindImages([await pageImage(LINES, { small: true, format: 'jpeg' })])

/** Gives the page's letters other meanings, as a font's own table may. */
async function withMeanings(text: string, meanings: Record<string, string>) {
  const pdf = await newPdf()
  const { context } = pdf
  const pairs = Object.entries(meanings).map(
    ([letter, hex]) => `<${letter.charCodeAt(0).toString(16)}> <${hex}>`,
  )
  const table = `1 begincodespacerange <00> <ff> endcodespacerange
    ${pairs.length} beginbfchar ${pairs.join('\n')} endbfchar`
  const ToUnicode = context.register(context.stream(table))
  const font = context.obj({ Type: 'Font', Subtype: 'Type1', BaseFont: 'Helvetica', ToUnicode })
  const { node } = pdf.addPage([360, 240])
  const name = node.newFontDictionary('Font', context.register(font))
  node.addContentStream(
    context.register(context.stream(`BT ${name} 14 Tf 20 200 Td (${text}) Tj ET`)),
  )
  return pdf
}

describe('a text layer', () => {
  test('gives words in reading order, whatever order they were written in', async () => {
    const page = [
      { text: '$1,234.50', x: 250, y: 100, size: 18 },
      { text: 'Total', x: 24, y: 100 },
      { text: 'Año: 2027', x: 24, y: 50 },
    ]
    const text = await read(await typeset([page], small))
    expect(text).toMatchObject({ state: 'read', aspect: 1.5, angle: 0 })
    expect(textOf(text)).toBe('Año: 2027 Total $1,234.50')
  })

  test('puts each word of a line where its letters are, however wide they are', async () => {
    const pdf = await typeset([['illicit little lilies WWW MMM']], small)
    const font = await pdf.embedFont(StandardFonts.Helvetica)
    const before = [...'illicit little lilies '].map((each) => font.widthOfTextAtSize(each, 14))
    const { words } = await read(pdf)
    expect(words[3].box[0] * 360).toBeCloseTo(
      before.reduce((sum, width) => sum + width, 24),
      0,
    )
    expect(words[3].box[2] * 360).toBeCloseTo(font.widthOfTextAtSize('WWW', 14), 0)
  })

  test('joins a word whose font changes, and gives once a word that is printed twice', async () => {
    const page = [
      { text: 'A-', x: 24, y: 50, bold: true },
      { text: '17', x: 38.8, y: 50 },
      { text: 'Paid', x: 24, y: 90 },
      { text: 'Paid', x: 24.3, y: 90 },
    ]
    expect(textOf(await read(await typeset([page], small)))).toBe('A-17 Paid')
  })

  test.each([0, 90, 180, 270])('is upright and fits its picture with /Rotate %i', async (turn) => {
    const pdf = await typeset([LINES], small)
    pdf.getPage(0).setRotation(degrees(turn))
    const file = source(await savePdf(pdf))
    const text = await reader.readText(file, 1)
    expect(text).toMatchObject({ angle: (360 - turn) % 360, aspect: 1.5 })
    expect(textOf(text)).toBe(TEXT)
    expect(await fitOf(reader, file, text)).toEqual(FITS)
  })

  test('is upright when it was written sideways, and leaves out what is cropped', async () => {
    const pdf = await newPdf()
    const page = pdf.addPage([400, 500])
    page.setCropBox(100, 50, 200, 400)
    page.drawText(TEXT, { x: 200, y: 80, size: 14, rotate: degrees(90) })
    page.drawText('Trimmed', { x: 10, y: 20, size: 14 })
    const file = source(await savePdf(pdf))
    const text = await reader.readText(file, 1)
    expect(text).toMatchObject({ angle: 90, aspect: 2 })
    expect(textOf(text)).toBe(TEXT)
    expect(await fitOf(reader, file, text)).toEqual(FITS)
  })

  test('loses its NULs and lone surrogates, and nothing else', async () => {
    const text = await read(await withMeanings('To#tal due # 4821', { '#': '0000' }))
    expect([text.state, textOf(text)]).toEqual(['read', 'Total due 4821'])
    expect(cleanText('a\ud800ñ\udc00 🙂')).toBe('añ 🙂')
  })

  test('is read from a PDF that is encrypted with an empty password', async () => {
    expect(textOf(await reader.readText(source(await lockedPdf([LINES], '')), 1))).toBe(TEXT)
  })

  test("includes a filled form's values, where their fields are", async () => {
    const pdf = await typeset([['Name', 'State', 'Owner', 'Tenant']], small)
    const [form, page] = [pdf.getForm(), pdf.getPage(0)]
    const at = (row, width = 200) => ({ x: 100, y: 197 - 25 * row, width, height: 20 })
    const name = form.createTextField('name')
    name.setText('María Núñez')
    name.addToPage(page, at(0))
    const state = form.createDropdown('state')
    state.addOptions(['Jalisco', 'Oaxaca'])
    state.select('Oaxaca')
    state.addToPage(page, at(1))
    form.createCheckBox('owner').addToPage(page, at(2, 20))
    form.createCheckBox('tenant').addToPage(page, at(3, 20))
    form.getCheckBox('tenant').check()
    const text = await read(pdf)
    expect(textOf(text)).toBe('Name María Núñez State Oaxaca Owner Tenant X')
    expect(text.words[1].box[0]).toBeCloseTo(102 / 360, 1)
  })

  test('is read from a signed PDF, whose signature came in a later revision', async () => {
    const pdf = await typeset([LINES], small)
    const { context } = pdf
    const V = context.register(
      context.obj({
        Type: 'Sig',
        Filter: 'Adobe.PPKLite',
        SubFilter: 'adbe.pkcs7.detached',
        ByteRange: [0, 100, 200, 300],
        Contents: PDFHexString.of('00'.repeat(64)),
      }),
    )
    const field = context.register(
      context.obj({ Subtype: 'Widget', FT: 'Sig', Rect: [0, 0, 0, 0], V }),
    )
    pdf.getPage(0).node.addAnnot(field)
    pdf.catalog.set(PDFName.of('AcroForm'), context.obj({ Fields: [field], SigFlags: 3 }))
    const first = Buffer.from(await pdf.save({ useObjectStreams: false }))
    const [, previous] = /startxref\s+(\d+)/.exec(first.toString('latin1'))
    const signature = `\n${V.objectNumber} 0 obj\n<</Type/Sig/Contents<${'5a'.repeat(64)}>>>\nendobj\n`
    const revision = `${signature}xref\n${V.objectNumber} 1
${String(first.length + 1).padStart(10, '0')} 00000 n \ntrailer
<</Size ${context.largestObjectNumber + 1}/Root ${context.trailerInfo.Root}/Prev ${previous}>>
startxref\n${first.length + signature.length}\n%%EOF\n`
    const text = await reader.readText(source(Buffer.concat([first, Buffer.from(revision)])), 1)
    expect([text.state, textOf(text)]).toEqual(['read', TEXT])
  })
})

describe('a page is uncovered', () => {
  test('if it is a scan', async () => {
    const text = await reader.readText(source(await scannedPdf([LINES], small)), 1)
    expect(text).toEqual({ state: 'uncovered', aspect: 1.5, angle: 0, words: [] })
  })

  test.each(['x', 'Scanned at the front desk on 03/04/2027, page 1 of 1'])(
    'and OCR reads it, if it is a scan whose only text is "%s"',
    async (stamp) => {
      const pdf = await scan()
      pdf.getPage(0).drawText(stamp, { x: 20, y: 10, size: 10 })
      const file = source(await savePdf(pdf))
      expect((await reader.readText(file, 1)).state).toBe('uncovered')
      expect(textOf(await reader.ocr(file, 1, OCR))).toContain(TEXT)
    },
  )

  test.each([[[]], [['Page 1']]])('if it is written in outlines, beside %j', async (lines) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="360" height="240">
      <text x="20" y="120" font-size="16" font-family="Sample Regular">${TEXT}</text></svg>`
    const outlines = convertSVGTextToPath(svg).toString()
    const pdf = await typeset([lines], small)
    for (const [, x, path] of outlines.matchAll(/translate\(([\d.]+) 120\)" d="([^"]+)"/g)) {
      pdf.getPage(0).drawSvgPath(path, { x: Number(x), y: 100, color: rgb(0, 0, 0) })
    }
    expect((await read(pdf)).state).toBe('uncovered')
  })

  test.each([
    ['private codes', (code) => 0xe000 + code],
    ['symbols', (code) => '!"#&()+;<>?@'.charCodeAt(code % 12)],
    ['shuffled letters', (code) => 'bcdfghjklmnpqrstvwz'.charCodeAt(code % 19)],
  ])('if its font gives %s for its letters', async (_, meaning) => {
    const text = 'Please send this amount before next month ends'
    const hex = (letter) => meaning(letter.charCodeAt(0)).toString(16).padStart(4, '0')
    const letters = [...text.replaceAll(' ', '')].map((letter) => [letter, hex(letter)])
    const page = await read(await withMeanings(text, Object.fromEntries(letters)))
    expect(page).toMatchObject({ state: 'uncovered', words: [] })
  })
})

describe('a page needs no OCR', () => {
  test('if it has text and a logo', async () => {
    const pdf = await typeset([LINES], small)
    const logo = await pdf.embedPng(new Uint8Array(await pageImage(['ACME'], small)))
    pdf.getPage(0).drawImage(logo, { x: 260, y: 170, width: 90, height: 60 })
    expect((await read(pdf)).state).toBe('read')
  })

  test('if it is a scan with all its text in an invisible layer', async () => {
    const pdf = await scan()
    for (const [row, line] of LINES.entries()) {
      pdf.getPage(0).drawText(line, { x: 25, y: 203 - 25 * row, size: 14, renderMode: 3 })
    }
    const text = await read(pdf)
    expect([text.state, textOf(text)]).toEqual(['read', TEXT])
  })

  test('if it is empty, or only painted white', async () => {
    expect((await reader.readText(source(await textPdf([[]])), 1)).state).toBe('blank')
    const pdf = await typeset([[]], small)
    pdf.getPage(0).drawRectangle({ width: 360, height: 240, color: rgb(1, 1, 1) })
    expect((await read(pdf)).state).toBe('blank')
  })
})
