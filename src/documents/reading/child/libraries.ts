import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { DocumentFault } from '../../model/faults.ts'

/** Loads an optional dependency once, when a job first needs it. */
export function optional<Library>(
  packages: string,
  load: () => Promise<Library>,
): () => Promise<Library> {
  let library: Library | undefined
  return async () => {
    library ??= await load().catch(() => {
      throw new DocumentFault(
        'not_installed',
        'Reading this file needs an optional dependency that is missing, or is for another ' +
          `system. Run "npm install --include=optional ${packages}", then reprocess the document.`,
      )
    })
    return library
  }
}

export const folderOf = (name: string): string =>
  dirname(createRequire(import.meta.url).resolve(`${name}/package.json`))

export const loadSharp = optional('sharp', async () => {
  const { default: sharp } = await import('sharp')
  sharp.cache(false)
  sharp.concurrency(1)
  return sharp
})
