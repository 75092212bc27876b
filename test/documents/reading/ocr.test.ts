import { readFile } from 'node:fs/promises'
import { degrees } from '@cantoo/pdf-lib'
import sharp from 'sharp'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import {
  bindImages,
  canvasImage,
  pageCanvas,
  pageImage,
  savePdf,
  scannedPdf,
  scannedTiff,
} from '../files.ts'
import {
  FITS,
  fitOf,
  imagePdf,
  LINES,
  OCR,
  ownReader,
  sharedReader,
  skipTesseract,
  source,
  TEXT,
  textOf,
} from './support.ts'

const reader = sharedReader()
const small = { small: true }
const png = (bytes) => source(bytes, 'image/png')
const ocr = (file, page = 1) => reader.ocr(file, page, OCR)

function random(seed = 1) {
  let state = seed
  return () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
}

/** Changes each pixel of a grey image, given where it is as shares of the image. */
async function retouch(image: Buffer, change: (grey: number, x: number, y: number) => number) {
  const { data, info } = await sharp(image).greyscale().raw().toBuffer({ resolveWithObject: true })
  const { width, height } = info
  const pixels = Uint8ClampedArray.from(data, (grey, at) =>
    change(grey, (at % width) / width, at / data.length),
  )
  return sharp(pixels, { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer()
}

describe('OCR reads upright, with boxes that fit the picture,', () => {
  test.each([0, 2.5, -4, 90, 180, 267, 20])('a page scanned at %d degrees', async (angle) => {
    const lines = [...LINES, 'Página uno, año 2027']
    const file = source(await scannedPdf([lines], { small: true, angle }))
    const page = await ocr(file)
    expect([page.state, textOf(page)]).toEqual(['read', lines.join(' ')])
    expect(Math.abs(((page.angle + angle + 180) % 360) - 180)).toBeLessThan(0.7)
    expect(await fitOf(reader, file, page)).toEqual(FITS)
  })

  test('a page of capitals upside down, whose letters give no hint', async () => {
    const page = await ocr(png(await pageImage([TEXT.toUpperCase()], { small: true, angle: 180 })))
    expect([page.angle, textOf(page)]).toEqual([180, TEXT.toUpperCase()])
  })

  test('a scan that its PDF turns', async () => {
    const pdf = await bindImages([
      await pageImage(LINES, { small: true, angle: 90, format: 'jpeg' }),
    ])
    pdf.getPage(0).setRotation(degrees(270))
    const file = source(await savePdf(pdf))
    const page = await ocr(file)
    expect([page.angle, textOf(page)]).toEqual([0, TEXT])
    expect(await fitOf(reader, file, page)).toEqual(FITS)
  })

  test('a phone photo with EXIF rotation', async () => {
    const lying = sharp(await pageImage(LINES, { small: true, angle: 270 }))
    const file = source(
      await lying.withMetadata({ orientation: 6 }).jpeg().toBuffer(),
      'image/jpeg',
    )
    expect(await reader.readText(file, 1)).toMatchObject({ state: 'uncovered', aspect: 1.5 })
    const page = await ocr(file)
    expect([page.angle, textOf(page)]).toEqual([0, TEXT])
    expect(await fitOf(reader, file, page)).toEqual(FITS)
  })

  test('a coarse scan', async () => {
    const file = png(await pageImage(LINES, { small: true, dpi: 75 }))
    const page = await ocr(file)
    expect(textOf(page)).toBe(TEXT)
    expect(await fitOf(reader, file, page)).toEqual(FITS)
  })
})

describe('OCR reads', () => {
  test('a sheet that lies crooked on a dark desk, half in shadow', async () => {
    const next = random()
    const sheet = sharp(await pageImage(LINES, small))
    const desk = { top: 90, left: 90, right: 90, bottom: 90, background: '#333' }
    const crooked = sharp(await sheet.extend(desk).toBuffer()).rotate(7, desk)
    const shade = (grey, x) => grey * (0.35 + 0.6 * x) + 14 * (next() - 0.5)
    expect(textOf(await ocr(png(await retouch(await crooked.toBuffer(), shade))))).toBe(TEXT)
  })

  test.each([
    ['light writing on a dark screen', (grey) => 235 - 0.85 * grey],
    ['a faded receipt', (grey) => 175 + 0.3 * grey],
  ])('%s', async (_, change) => {
    const image = await retouch(await pageImage(LINES, small), change)
    expect(textOf(await ocr(png(image)))).toBe(TEXT)
  })

  test('ruled cells, lone figures, white headings, grey labels and a large title', async () => {
    const canvas = pageCanvas([], { small: true, dpi: 200 })
    const pen = canvas.getContext('2d')
    const write = (text, x, y, colour = 'black', size = 11) => {
      pen.font = `${size}px "Sample Regular"`
      pen.fillStyle = colour
      pen.fillText(text, x, y)
    }
    write('FACTURA', 20, 45, 'black', 32)
    write('Cliente', 20, 70, '#aaa')
    pen.fillStyle = '#234'
    pen.fillRect(20, 90, 300, 22)
    const rows = [
      ['Cantidad', 'Concepto', 'Importe'],
      ['3', 'Papel bond', '$450.00'],
      ['7', 'Tinta negra', '$1,280.50'],
    ]
    for (const [row, cells] of rows.entries()) {
      for (const [column, cell] of cells.entries()) {
        pen.strokeRect(20 + 100 * column, 90 + 22 * row, 100, 22)
        write(cell, 25 + 100 * column, 105 + 22 * row, row ? 'black' : 'white')
      }
    }
    const page = await ocr(png(await canvasImage(canvas, { angle: 1.5 })))
    expect(textOf(page)).toBe(`FACTURA Cliente ${rows.flat().join(' ')}`)
  })

  test('columns whose lines are not level with each other', async () => {
    const left = ['Avenida Reforma', 'Colonia Centro', 'Guadalajara', 'Jalisco']
    const right = ['Factura 4821', 'Fecha 03/04/2027', 'Total $980.00']
    const lines = [
      ...left.map((text, row) => ({ text, x: 20, y: 40 + 12 * row, size: 9 })),
      ...right.map((text, row) => ({ text, x: 200, y: 45 + 16 * row, size: 12 })),
    ]
    const text = textOf(await ocr(png(await pageImage(lines, { small: true, dpi: 200 }))))
    for (const { text: line } of lines) expect(text).toContain(line)
  })

  test('black on a transparent PNG, and a WebP', async () => {
    const alpha = await sharp(await pageImage(LINES, small))
      .negate()
      .toColourspace('b-w')
      .toBuffer()
    const black = sharp({ create: { width: 750, height: 500, channels: 3, background: 'black' } })
    expect(textOf(await ocr(png(await black.joinChannel(alpha).png().toBuffer())))).toBe(TEXT)
    const webp = await pageImage(LINES, { small: true, format: 'webp' })
    expect(textOf(await ocr(source(webp, 'image/webp')))).toBe(TEXT)
  })

  test('each page of a TIFF', async () => {
    const file = source(await scannedTiff([['First sheet'], [], LINES], small), 'image/tiff')
    expect(await reader.countPages(file)).toBe(3)
    const pages = await Promise.all([1, 2, 3].map((page) => ocr(file, page)))
    expect(pages.map(textOf)).toEqual(['First sheet', '', TEXT])
  })

  test.each([false, true])('a fax, whose pixels are tall (BigTIFF: %s)', async (bigtiff) => {
    const squashed = sharp(await pageImage(LINES, { small: true, dpi: 200 }))
      .resize(1000, 333, { fit: 'fill' })
      .tiff({ compression: 'lzw', xres: 8, yres: 4, bigtiff })
    const page = await ocr(source(await squashed.toBuffer(), 'image/tiff'))
    expect(textOf(page)).toBe(TEXT)
    expect(page.aspect).toBeCloseTo(1.5, 1)
  })
})

describe("OCR reads a scanner's PDF whose page is", () => {
  const size = { Width: 750, Height: 500 }

  /** The one strip of a fax TIFF, which lies between its header and its directory. */
  async function groupFour() {
    const tiff = await sharp(await pageImage(LINES, small))
      .threshold()
      .toColourspace('b-w')
      .tiff({ compression: 'ccittfax4', bitdepth: 1, miniswhite: true, tileHeight: 512 })
      .toBuffer()
    return tiff.subarray(8, tiff.readUInt32LE(4))
  }

  test('CCITT', async () => {
    const image = { ...size, BitsPerComponent: 1, DecodeParms: { K: -1, Columns: 750 } }
    const pdf = await imagePdf(await groupFour(), { ...image, Filter: 'CCITTFaxDecode' })
    expect(textOf(await ocr(source(pdf)))).toBe(TEXT)
  })

  test('JBIG2', async () => {
    const word = (value) => [value >> 24, (value >> 16) & 255, (value >> 8) & 255, value & 255]
    const segment = (number, type, data) => [
      ...word(number),
      type,
      0,
      1,
      ...word(data.length),
      ...data,
    ]
    const area = [750, 500, 0, 0].flatMap(word)
    const page = segment(0, 48, [...area, 0, 0, 0])
    const region = segment(1, 38, [...area, 0, 1, ...(await groupFour())])
    const image = { ...size, BitsPerComponent: 1, Filter: 'JBIG2Decode' }
    const pdf = await imagePdf(Uint8Array.from([...page, ...region]), image)
    expect(textOf(await ocr(source(pdf)))).toBe(TEXT)
  })

  test('JPEG 2000', async () => {
    const data = await readFile(new URL('invoice.jp2', import.meta.url))
    const pdf = await imagePdf(data, { ...size, Filter: 'JPXDecode' })
    expect(textOf(await ocr(source(pdf)))).toBe(TEXT)
  })
})

describe('a scanned page', () => {
  test('is blank with grey paper, specks, punched holes and dark edges', async () => {
    const next = random()
    const canvas = pageCanvas([])
    const pen = canvas.getContext('2d')
    pen.fillRect(0, 0, 9, 792)
    pen.fillRect(0, 780, 612, 12)
    pen.fillRect(300, 0, 0.5, 792)
    const dots = Array.from({ length: 300 }, () => [612 * next(), 792 * next(), 0.2 + 0.6 * next()])
    for (const [x, y, radius] of [...dots, [34, 280, 9], [34, 510, 9]]) {
      pen.beginPath()
      pen.arc(x, y, radius, 0, 7)
      pen.fill()
    }
    const dirty = await retouch(await canvasImage(canvas), (grey) => grey * 0.8 + 16 * next())
    expect(await ocr(png(dirty))).toMatchObject({ state: 'blank', words: [] })
  })

  test('is not blank with one small word on it', async () => {
    const page = await ocr(png(await pageImage([{ text: 'Anexo', x: 280, y: 400, size: 10 }])))
    expect(textOf(page)).toBe('Anexo')
  })

  test('is unreadable when it has only scribbles', async () => {
    const next = random()
    const canvas = pageCanvas([], small)
    const pen = canvas.getContext('2d')
    for (let mark = 0; mark < 40; mark++) {
      const [x, y] = [30 + 15 * (mark % 20), 60 + 30 * Math.floor(mark / 20)]
      pen.beginPath()
      for (let turn = 0; turn < 7; turn++) pen.lineTo(x + 12 * next(), y + 14 * next())
      pen.stroke()
    }
    expect(await ocr(png(await canvasImage(canvas)))).toMatchObject({ state: 'unreadable' })
  })
})

describe('a bad configuration is named:', () => {
  const attempt = async (settings, own = reader) =>
    own.ocr(png(await pageImage(LINES, small)), 1, { ...OCR, ...settings })

  test('a language that is not bundled', async () => {
    await expect(attempt({ languages: ['eng', 'deu'] })).rejects.toMatchObject({
      code: 'bad_configuration',
      message: expect.stringContaining('"deu"'),
    })
  })

  test('a program that is not on the PATH', async () => {
    vi.stubEnv('PATH', import.meta.dirname)
    onTestFinished(() => void vi.unstubAllEnvs())
    await expect(attempt({ engine: 'tesseract' }, ownReader())).rejects.toMatchObject({
      code: 'bad_configuration',
      message: expect.stringContaining('not on the PATH'),
    })
  })
})

describe.skipIf(skipTesseract())('the tesseract program', () => {
  test('reads a page that was scanned sideways', async () => {
    const file = source(await scannedPdf([LINES], { small: true, angle: 92 }))
    const page = await reader.ocr(file, 1, { ...OCR, engine: 'tesseract' })
    expect(textOf(page)).toBe(TEXT)
    expect(await fitOf(reader, file, page)).toEqual(FITS)
  })

  test('names a language that it lacks', async () => {
    const file = png(await pageImage(LINES, small))
    await expect(
      reader.ocr(file, 1, { languages: ['qqq'], engine: 'tesseract' }),
    ).rejects.toMatchObject({
      code: 'bad_configuration',
      message: expect.stringContaining('"qqq"'),
    })
  })
})
