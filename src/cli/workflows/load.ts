import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { CertezaError, toError } from '../../core/errors.ts'
import { Entry } from '../../documents/catalogue/entry.ts'
import { Effect } from '../../engine/effects/definition.ts'
import { Workflow } from '../../engine/runs/workflow.ts'
import { installLoaders } from './loaders.ts'

export interface Code {
  workflows: Workflow[]
  effects: Effect[]
  entries: Entry[]
}

// Enough for `export default { workflows: [order] }`, which CommonJS wraps once more.
const DEEPEST = 4

/** Every workflow, effect and catalogue entry that the user's TypeScript or JavaScript files export. */
export async function loadWorkflows(files: readonly string[]): Promise<Code> {
  const paths = files.map(existingFile)
  if (paths.length > 0) await installLoaders()
  const found: unknown[] = []
  for (const path of paths) {
    const exported = await import(pathToFileURL(path).href).catch((error: unknown) => {
      throw notLoaded(path, error)
    })
    const definitions = definitionsIn(exported, DEEPEST)
    if (definitions.length === 0) {
      throw new CertezaError(
        'invalid_option',
        `${path} exports no workflow and no effect. Export what workflow(), effect() or catalogueEntry() returns, ` +
          "as in: export const order = workflow({ name: 'order' }, …)",
      )
    }
    found.push(...definitions)
  }
  const distinct = [...new Set(found)]
  return {
    workflows: distinct.filter((each) => each instanceof Workflow),
    effects: distinct.filter((each) => each instanceof Effect),
    entries: distinct.filter((each) => each instanceof Entry),
  }
}

function existingFile(file: string): string {
  const path = resolve(file)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats?.isFile()) return path
  throw new CertezaError(
    'invalid_option',
    `The workflows file ${path} ${stats ? 'is a folder' : 'does not exist'}. ` +
      'Give --workflows a TypeScript or JavaScript file that exports your workflows.',
  )
}

function definitionsIn(value: unknown, depth: number): unknown[] {
  if (value instanceof Workflow || value instanceof Effect || value instanceof Entry) return [value]
  if (depth === 0 || typeof value !== 'object' || value === null) return []
  // An exported client or pool is not looked into.
  const isList = [null, Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value))
  return isList ? Object.values(value).flatMap((inner) => definitionsIn(inner, depth - 1)) : []
}

function notLoaded(path: string, thrown: unknown): CertezaError {
  const { message, stack = '' } = toError(thrown)
  const frames = stack.match(/(?<=^ {4}at ).+/gm) ?? []
  const ours = new URL('../../', import.meta.url).href
  const place = frames.find(
    (at) => /:\d+:\d+/.test(at) && !/node:|node_modules/.test(at) && !at.includes(ours),
  )
  const lines = [`${path} could not be loaded: ${message}`]
  if (place) lines.push(`  at ${place}`)
  if (/Top-level await/.test(message)) {
    lines.push('Name the file .mts, or set "type": "module" in your package.json.')
  }
  return new CertezaError('invalid_option', lines.join('\n'), { cause: thrown })
}
