import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import { InvalidValue, type Issue, validate } from '../../core/schema.ts'
import { CertezaError } from '../../index.ts'
import { DocumentFault } from '../model/faults.ts'
import { LANGUAGES, type Pipeline, type PipelineStep } from '../model/pipeline.ts'
import type { Entry, Gives } from './entry.ts'

const NO_SETTINGS = z.strictObject({})

/** The entries that this process has. */
export class Catalogue {
  readonly entries: readonly Entry[]

  constructor(entries: readonly Entry[]) {
    this.entries = entries
    const twice = entries.find((entry) => this.#find(entry.name) !== entry)
    if (twice) {
      throw new CertezaError(
        'invalid_option',
        `The catalogue has two entries named "${twice.name}". Give yours another name.`,
      )
    }
  }

  get(name: string): Entry {
    const entry = this.#find(name)
    if (entry) return entry
    throw new DocumentFault(
      'bad_configuration',
      `This worker's catalogue has no entry "${name}". Register it on every worker.`,
    )
  }

  async settingsOf(step: PipelineStep): Promise<unknown> {
    try {
      return await this.#settings(step)
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error
      throw new DocumentFault('bad_configuration', error.message)
    }
  }

  /** What would keep a pipeline from running, by the path of its cause. */
  async check(pipeline: Pipeline): Promise<Issue[]> {
    const issues: Issue[] = []
    const given = new Set<Gives>()
    for (const [index, step] of pipeline.steps.entries()) {
      const refuse = (field: string, message: string): void =>
        void issues.push({ field: `steps.${index}.${field}`, message })
      const gives = this.#find(step.use)?.options.gives
      if (!gives) {
        const nearest = closest(
          step.use,
          this.entries.map(({ name }) => name),
        )
        refuse('use', `The catalogue has no "${step.use}". The nearest is "${nearest}"`)
        continue
      }
      if (gives === 'sections' && given.has(gives)) refuse('use', 'A pipeline can split only once')
      if (gives === 'type' && given.has('fields')) {
        refuse('use', 'Put it before the steps that extract, which need the type')
      }
      given.add(gives)
      await this.#settings(step).catch((error: unknown) => {
        if (!(error instanceof InvalidValue)) throw error
        for (const { field, message } of error.issues)
          refuse(field ? `with.${field}` : 'with', message)
      })
    }
    return issues.length > 0 ? issues : gapsIn(pipeline, given)
  }

  #find(name: string): Entry | undefined {
    return this.entries.find((entry) => entry.name === name)
  }

  #settings(step: PipelineStep): Promise<unknown> {
    const schema = this.get(step.use).options.settings ?? NO_SETTINGS
    return validate(`The "with" of step "${step.use}"`, schema, step.with ?? {})
  }
}

function gapsIn({ steps, types, languages }: Pipeline, given: Set<Gives>): Issue[] {
  const issues: Issue[] = []
  if (given.has('fields') && !given.has('type') && types.length > 1) {
    issues.push({ field: 'steps', message: 'With several types, add "classify" before extracting' })
  }
  const hasBundledOcr = steps.some(
    (step) => step.use === 'ocr' && step.with?.engine !== 'tesseract',
  )
  languages.forEach((language, index) => {
    if (!hasBundledOcr || LANGUAGES.some((bundled) => bundled === language)) return
    issues.push({
      field: `languages.${index}`,
      message: `The bundled OCR reads "spa" and "eng". For others, give its step the engine "tesseract"`,
    })
  })
  return issues
}
