import { hash } from 'node:crypto'
import { sortedJson } from '../../core/sorted-json.ts'
import { type Blobs, CertezaError } from '../../index.ts'
import { DocumentFault } from '../model/faults.ts'
import { mapAtMost } from './pace.ts'

/** Erasure deletes by these prefixes, so every blob of the module is under one of them. */
export const uploadPrefix = (upload: string): string => `documents/uploads/${upload}/`
export const contentPrefix = (content: string): string => `documents/contents/${content}/`
export const documentPrefix = (document: string): string => `documents/sections/${document}/`

/** The upload that a file's key is under. */
export const uploadOf = (key: string): string => key.split('/')[2] as string

export async function deleteUnder(blobs: Blobs, prefix: string): Promise<void> {
  let cursor: string | null = null
  do {
    const { items, next } = await blobs.list({ prefix, cursor, limit: 1000 })
    await mapAtMost(items, ({ key }) => blobs.delete(key))
    cursor = next
  } while (cursor)
}

export const digestOf = (value: unknown): string => hash('sha256', sortedJson(value))

export async function putJson(blobs: Blobs, key: string, value: unknown): Promise<string> {
  await blobs.put(JSON.stringify(value), { key })
  return key
}

/** Keeps a section's findings or edits, under a key that changes whenever they do. */
export function keep(blobs: Blobs, document: string, value: unknown): Promise<string> {
  return putJson(blobs, documentPrefix(document) + digestOf(value), value)
}

export async function findBlob(blobs: Blobs, key: string): Promise<Buffer | undefined> {
  try {
    return await blobs.get(key)
  } catch (error) {
    if (error instanceof CertezaError && error.code === 'not_found') return undefined
    throw error
  }
}

export async function findJson<Value>(blobs: Blobs, key: string): Promise<Value | undefined> {
  const bytes = await findBlob(blobs, key)
  try {
    return bytes && JSON.parse(bytes.toString())
  } catch {
    // The parser's own message quotes the text.
    throw new DocumentFault('damaged', `The blob "${key}" is damaged. Restore it from a backup.`)
  }
}

export async function getJson<Value>(blobs: Blobs, key: string): Promise<Value> {
  const value = await findJson<Value>(blobs, key)
  if (value !== undefined) return value
  throw new DocumentFault(
    'missing_file',
    `The blob "${key}" is missing. Check that every process has the same blob store.`,
  )
}
