import { copyFile, mkdtemp, rm } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createScheduler, createWorker, OEM } from 'tesseract.js'
import { PARAMETERS } from '../../dist/documents/reading/ocr/tesseract.js'
import { pageImages } from '../invoices/scan.js'
import { batch, checkRead, LANGUAGES } from './documents-pages.js'

const { resolve } = createRequire(import.meta.url)

/** The seconds that tesseract.js takes for the pages' JPEGs, with a warm worker on each core. */
export default async function measure(_database, { pages }) {
  const langPath = await mkdtemp(join(tmpdir(), 'certeza-bench-'))
  for (const language of LANGUAGES) {
    const file = `${language}.traineddata.gz`
    await copyFile(
      resolve(`@tesseract.js-data/${language}/4.0.0_best_int/${file}`),
      join(langPath, file),
    )
  }
  const scheduler = createScheduler()
  for (let core = 0; core < availableParallelism(); core++) {
    const worker = await createWorker(LANGUAGES, OEM.LSTM_ONLY, { langPath, cacheMethod: 'none' })
    await worker.setParameters(PARAMETERS)
    scheduler.addWorker(worker)
  }

  async function read(name, count) {
    const { pdf, scanner, orders } = await batch(name, count, 'full')
    const images = []
    for await (const image of pageImages(pdf, scanner)) images.push(image)
    const began = performance.now()
    const results = await Promise.all(
      images.map((image) => scheduler.addJob('recognize', image, {}, { blocks: true })),
    )
    const seconds = (performance.now() - began) / 1000
    checkRead(results.map(({ data }) => data.text).join('\n'), orders)
    return { seconds }
  }

  await read('warm-up', availableParallelism())
  const figure = await read('measured', pages)
  await scheduler.terminate()
  await rm(langPath, { recursive: true })
  return figure
}
