import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Worker } from 'tesseract.js'
import { folderOf, optional } from '../child/libraries.ts'
import { checkLanguages, type Engine, PARAMETERS } from './tesseract.ts'

const LANGUAGES = ['eng', 'spa']
const PACKAGES = ['tesseract.js', ...LANGUAGES.map((code) => `@tesseract.js-data/${code}`)]

const modelsOf = (language: string): string =>
  join(folderOf(`@tesseract.js-data/${language}`), '4.0.0_best_int')

const loadTesseract = optional(PACKAGES.join(' '), async () => {
  for (const language of LANGUAGES) modelsOf(language)
  return (await import('tesseract.js')).default
})

let kept: { languages: string; worker: Promise<Worker> } | undefined

export async function bundledEngine(languages: string[]): Promise<Engine> {
  const remedy = 'install the tesseract program with it and give the ocr step "engine": "tesseract"'
  checkLanguages(languages, LANGUAGES, 'The bundled OCR', remedy)
  await loadTesseract()
  // Started at the first page that is not blank.
  return async (image) => {
    if (kept?.languages !== languages.join()) {
      await (await kept?.worker)?.terminate()
      kept = { languages: languages.join(), worker: start(languages) }
    }
    const { data } = await (await kept.worker).recognize(image, {}, { text: false, tsv: true })
    return data.tsv ?? ''
  }
}

async function start([first = '', ...others]: string[]): Promise<Worker> {
  const { createWorker, OEM } = await loadTesseract()
  const worker = await new Promise<Worker>((resolve, reject) => {
    // Without a local folder it would go to a CDN, and without a handler a failure would never end.
    const options = { langPath: modelsOf(first), cacheMethod: 'none', errorHandler: reject }
    createWorker(first, OEM.LSTM_ONLY, options).then(resolve, reject)
  })
  if (others.length > 0) {
    // It takes all languages from one folder, and each has a package of its own.
    for (const language of others) {
      const model = await readFile(join(modelsOf(language), `${language}.traineddata.gz`))
      await worker.FS('writeFile', [`${language}.traineddata`, gunzipSync(model)])
    }
    await worker.reinitialize(first, OEM.LSTM_ONLY, `tessedit_load_sublangs ${others.join('+')}`)
  }
  await worker.setParameters(PARAMETERS as object)
  return worker
}
