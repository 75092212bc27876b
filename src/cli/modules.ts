import { checkUrl } from '../connectors/request.ts'
import { CertezaError, show } from '../core/errors.ts'
import { type DocumentsOptions, documents, type Entry } from '../documents/index.ts'
import { journeys } from '../journeys/index.ts'
import type { Module } from '../server/index.ts'
import { allModules } from '../server/routes/index.ts'
import type { Migrations } from '../store/migrate.ts'
import { engineMigrations } from '../store/migrations/index.ts'

/** The parts of the product that the command serves, set up from the environment. */
export function modules(env: NodeJS.ProcessEnv = process.env, entries: Entry[] = []): Module[] {
  return [
    journeys({ smtpUrl: env.CERTEZA_SMTP_URL || undefined }),
    documents({
      entries,
      model: modelFrom(env),
      processes: countFrom(env, 'CERTEZA_OCR_PROCESSES'),
      slots: countFrom(env, 'CERTEZA_OCR_SLOTS'),
    }),
  ]
}

function modelFrom(env: NodeJS.ProcessEnv): DocumentsOptions['model'] {
  const url = env.CERTEZA_MODEL_URL?.trim()
  const name = env.CERTEZA_MODEL?.trim()
  const apiKey = env.CERTEZA_MODEL_KEY?.trim() || undefined
  const slots = countFrom(env, 'CERTEZA_MODEL_SLOTS')
  if (url && name) return { url: checkUrl('CERTEZA_MODEL_URL', url), name, apiKey, slots }
  if (!url && !name && !apiKey) return undefined
  const missing = [!url && 'CERTEZA_MODEL_URL', !name && 'CERTEZA_MODEL'].filter(Boolean)
  throw new CertezaError(
    'invalid_option',
    `The model is only partly set up. Set ${missing.join(' and ')} too, or unset the rest.`,
  )
}

function countFrom(env: NodeJS.ProcessEnv, variable: string): number | undefined {
  const text = env[variable]?.trim()
  if (!text) return undefined
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text)
  throw new CertezaError(
    'invalid_option',
    `${variable} is ${show(text)}. Give a whole number from 1 to 9999, or leave it out.`,
  )
}

/** In the order in which they apply. */
export function allMigrations(): Migrations[] {
  return [engineMigrations, ...allModules(modules({})).flatMap((each) => each.migrations ?? [])]
}
