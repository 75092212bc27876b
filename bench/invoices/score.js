import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { isSure } from '../../dist/documents/model/field.js'
import { createReader } from '../../dist/documents/reading/reader.js'
import { extract } from '../../dist/documents/understand/index.js'
import { fieldsFor } from './languages.js'
import { scan } from './scan.js'

const OCR = { languages: ['spa', 'eng'], engine: 'bundled' }
const hash = (...parts) =>
  parts.reduce((sum, part) => sum.update(part), createHash('sha256')).digest('hex')

/**
 * One result for each field of each invoice, read as `text` or as a `scan`. With a `cache` folder, a
 * scan is OCRed only once.
 */
export async function score(corpus, form, cache) {
  const reader = createReader({ processes: availableParallelism() })
  const results = []
  async function work() {
    for await (const invoice of corpus) {
      if (form === 'scan' && !invoice.scanner) continue
      const pages =
        form === 'scan' ? await readScan(reader, invoice, cache) : await read(reader, invoice.pdf)
      const fields = fieldsFor(invoice.locale)
      const readings = extract(pages, fields, invoice.locale)
      for (const { id } of fields) {
        const [truth, reading] = [invoice.truth[id], readings[id]]
        // Finding nothing where there is nothing earns no credit.
        if (truth || reading)
          results.push({
            invoice: invoice.name,
            field: id,
            truth,
            reading,
            outcome: judge(truth, reading),
          })
      }
    }
  }
  await Promise.all(Array.from({ length: reader.processes }, work)).finally(() => reader.close())
  return results
}

/** As the standard pipeline does: OCR only where the text layer does not cover the page. */
async function read(reader, bytes) {
  const file = {
    id: hash(bytes),
    type: 'application/pdf',
    size: bytes.length,
    stream: async () => Readable.from([bytes]),
  }
  const pages = []
  for (let number = 1, count = await reader.countPages(file); number <= count; number++) {
    const layer = await reader.readText(file, number)
    pages.push({
      ...(layer.state === 'uncovered' ? await reader.ocr(file, number, OCR) : layer),
      number,
    })
  }
  return pages
}

async function readScan(reader, { name, pdf, scanner }, cache) {
  const path =
    cache && join(cache, `${name}-${hash(pdf, JSON.stringify(scanner)).slice(0, 12)}.json`)
  if (path && existsSync(path)) return JSON.parse(await readFile(path, 'utf8'))
  const pages = await read(reader, await scan(pdf, scanner))
  if (path) {
    await mkdir(cache, { recursive: true })
    await writeFile(path, JSON.stringify(pages))
  }
  return pages
}

function matches(truth, { value, currency }) {
  if (!truth || value === null) return false
  if (typeof truth.value === 'string') return value === truth.value
  return Number(value) === truth.value && (!truth.currency || currency === truth.currency)
}

/** A doubtful value is `flagged` even if it is the true one, since a person has to look at it. */
export function judge(truth, reading) {
  if (!reading) return 'missing'
  if (!isSure(reading)) return 'flagged'
  return matches(truth, reading) ? 'right' : 'wrong'
}

export function tally(results) {
  const of = (outcome) => results.filter((result) => result.outcome === outcome)
  return {
    invoices: new Set(results.map(({ invoice }) => invoice)).size,
    fields: results.length,
    right: of('right').length,
    flagged: of('flagged').length,
    flaggedTrue: of('flagged').filter(({ truth, reading }) => matches(truth, reading)).length,
    missing: of('missing').length,
    wrong: of('wrong').length,
    confidentlyWrong: of('wrong').filter(({ reading }) => reading.confidence >= 0.9).length,
  }
}
