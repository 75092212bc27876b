import { cp, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Readable } from 'node:stream'
import { crc32, deflateSync } from 'node:zlib'
import sharp from 'sharp'
import { describe, expect, onTestFinished, test } from 'vitest'
import { CertezaError, PermanentError } from '../../../src/core/errors.ts'
import { LIMITS } from '../../../src/documents/model/limits.ts'
import {
  lockedPdf,
  pageImage,
  savePdf,
  scannedPdf,
  scannedTiff,
  textPdf,
  truncated,
  typeset,
} from '../files.ts'
import { imagePdf, LINES, OCR, sharedReader, source, TEXT, textOf } from './support.ts'

const reader = sharedReader()
const small = { small: true }
const drawing = { pixels: 500, angle: 0 }
const failure = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  )
const faultOf = async (work) => {
  const error = await failure(work)
  return error instanceof PermanentError ? error.code : error
}

describe('a file fails for good, with its cause,', () => {
  test('if it has a password', async () => {
    expect(await faultOf(reader.countPages(source(await lockedPdf())))).toBe('locked')
  })

  test('if it is empty', async () => {
    expect(await faultOf(reader.countPages(source(Buffer.alloc(0))))).toBe('empty')
  })

  test.each([
    ['application/pdf', () => scannedPdf([LINES, LINES], small)],
    ['image/jpeg', () => pageImage(LINES, { format: 'jpeg' })],
    ['image/png', () => pageImage(LINES)],
    ['image/webp', () => pageImage(LINES, { format: 'webp' })],
    ['image/tiff', () => scannedTiff([LINES, LINES], small)],
  ])('if it is %s and cut short anywhere', async (type, make) => {
    const whole = await make()
    for (const share of [0.01, 0.6, 0.97]) {
      expect(await faultOf(reader.countPages(source(truncated(whole, share), type)))).toBe(
        'damaged',
      )
    }
    expect(await reader.countPages(source(whole, type))).toBeGreaterThan(0)
  })

  test('if its last revision is cut short, although an earlier one is whole', async () => {
    const bytes = Buffer.concat([await textPdf([LINES]), Buffer.from('\n9 0 obj\n<</Type/Pa')])
    expect(await faultOf(reader.countPages(source(bytes)))).toBe('damaged')
  })

  test('if it is corrupt, and the message does not quote it', async () => {
    const bytes = Buffer.from('%PDF-1.7\n1 0 obj MARKER endobj\nstartxref\n9\n%%EOF')
    const error = await failure(reader.countPages(source(bytes)))
    expect(error.code).toBe('damaged')
    expect(error.stack).not.toContain('MARKER')
  })

  test('if its scan cannot be decoded, which is not taken for a blank page', async () => {
    for (const Filter of ['DCTDecode', 'JPXDecode', 'JBIG2Decode']) {
      const pdf = await imagePdf(Buffer.alloc(900, 7), { Width: 750, Height: 500, Filter })
      expect(await faultOf(reader.ocr(source(pdf), 1, OCR)), Filter).toBe('damaged')
    }
  })

  test('if it has too many pages', async () => {
    const pages = LIMITS.pages + 1
    const pdf = await textPdf(Array(pages).fill([]))
    expect(await faultOf(reader.countPages(source(pdf)))).toBe('too_large')
    const raw = { width: 8, height: 8 * pages, pageHeight: 8, channels: 1 as const }
    const tiff = await sharp(Buffer.alloc(64 * pages), { raw })
      .tiff({ compression: 'lzw' })
      .toBuffer()
    expect(await faultOf(reader.countPages(source(tiff, 'image/tiff')))).toBe('too_large')
  })

  test('if it is not in the blob store', async () => {
    const stream = () => Promise.reject(new CertezaError('not_found', 'No blob "a/b"'))
    expect(await faultOf(reader.countPages({ ...source(Buffer.from('a')), stream }))).toBe(
      'missing_file',
    )
  })
})

test('a blob store that fails midway is worth a retry, which fetches the file again', async () => {
  const bytes = await textPdf([['Fetched twice']])
  async function* broken() {
    yield bytes.subarray(0, 100)
    throw new CertezaError('blobs_unavailable', 'The folder /srv/blobs cannot be used')
  }
  // Only an outage is waited out. A file that just ends may be short for good, so it spends attempts.
  for (const [chunks, code] of [
    [broken(), 'blobs_unavailable'],
    [[bytes.subarray(0, 100)], undefined],
  ]) {
    const file = { ...source(bytes), stream: async () => Readable.from(chunks) }
    const error = await failure(reader.countPages(file))
    expect(error).not.toBeInstanceOf(PermanentError)
    expect([error.code, error.message]).toEqual([code, expect.not.stringContaining('/')])
  }
  expect(await reader.countPages(source(bytes))).toBe(1)
})

describe('a small file that stands for a huge picture', () => {
  function blackPng(side: number) {
    const chunk = (type: string, data: Buffer) => {
      const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)])
      bytes.writeUInt32BE(data.length)
      bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4)
      return bytes
    }
    const header = Buffer.from([
      0,
      0,
      side >> 8,
      side & 255,
      0,
      0,
      side >> 8,
      side & 255,
      1,
      0,
      0,
      0,
      0,
    ])
    const rows = deflateSync(Buffer.alloc((side / 8 + 1) * side))
    const chunks = [chunk('IHDR', header), chunk('IDAT', rows), chunk('IEND', Buffer.alloc(0))]
    return source(Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]), 'image/png')
  }

  test('is refused past the cap, and scaled down below it', async () => {
    expect(await faultOf(reader.countPages(blackPng(16_000)))).toBe('too_large')
    const picture = await reader.draw(blackPng(8000), 1, drawing)
    expect(await sharp(picture).metadata()).toMatchObject({
      format: 'jpeg',
      width: 500,
      height: 500,
    })
  })

  test('is refused inside a PDF too, rather than left out of the page', async () => {
    const image = { Width: 40_000, Height: 40_000, Filter: 'FlateDecode' }
    const file = source(await imagePdf(deflateSync(Buffer.alloc(40_000)), image))
    expect((await reader.readText(file, 1)).state).toBe('uncovered')
    expect(await faultOf(reader.ocr(file, 1, OCR))).toBe('too_large')
    expect(await faultOf(reader.draw(file, 1, drawing))).toBe('too_large')
  })

  test('is scaled down when it is a PDF page 25 metres wide', async () => {
    const pdf = await typeset([LINES], small)
    pdf.getPage(0).scale(200, 200)
    expect(textOf(await reader.ocr(source(await savePdf(pdf)), 1, OCR))).toBe(TEXT)
  })
})

test('a library that is not installed is named, and only by the jobs that need it', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'certeza-reading-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  for (const path of [
    'package.json',
    'dist/core',
    'dist/documents/model',
    'dist/documents/reading',
  ]) {
    await cp(path, join(folder, path), { recursive: true })
  }
  await mkdir(join(folder, 'node_modules'))
  for (const name of await readdir('node_modules')) {
    if (['sharp', 'tesseract.js'].includes(name)) continue
    await symlink(resolve('node_modules', name), join(folder, 'node_modules', name))
  }
  const { createReader } = await import(join(folder, 'dist/documents/reading/reader.js'))
  const lean = createReader({ processes: 1 })
  onTestFinished(() => lean.close())
  const file = source(await textPdf([LINES]))
  expect(textOf(await lean.readText(file, 1))).toBe(TEXT)
  const missing = (name) => ({
    code: 'not_installed',
    message: expect.stringMatching(`npm install.* ${name}`),
  })
  expect(await failure(lean.draw(file, 1, drawing))).toMatchObject(missing('sharp'))
  expect(await failure(lean.ocr(file, 1, OCR))).toMatchObject(missing('tesseract.js'))
})
