import { newId } from '../../core/ids.ts'
import { type Blobs, CertezaError } from '../../index.ts'
import { loggable } from '../../server/log.ts'
import type { Store, TenantInput } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { uploadOf } from '../store/blobs.ts'
import type { StoredFile } from '../store/contents.ts'
import type { VersionRow } from '../store/documents.ts'
import { type Received, storeFiles } from './files.ts'
import { type Part, refusal } from './form.ts'
import { beginUpload, discardUpload, keepUpload } from './leftovers.ts'

export type Source = Pick<VersionRow, 'content' | 'names'>

type Request<Result> = Pick<
  TenantInput<string, unknown, unknown, Result>,
  'host' | 'tenant' | 'client' | 'write'
>

/**
 * Stores a form's files, and then has `use` refer to them in the route's transaction. Whatever
 * happens, it keeps only the files that a content has come to hold. `more` is the rest of the form.
 */
export async function receive<Result>(
  { host, tenant, client: { blobs }, write }: Request<Result>,
  parts: AsyncIterable<Part>,
  use: (store: Store, source: Source) => Promise<Result>,
  more: unknown = null,
): Promise<Result> {
  const upload = newId()
  await checkStore(blobs)
  await beginUpload(host.database, tenant, upload)
  const spare = [upload]
  try {
    const received = await storeFiles(blobs, upload, parts)
    const { hash, names } = received
    const broken = await findBroken(host.database, blobs, tenant, hash)
    if (broken) spare.push(broken)
    return await write(
      async (store) => {
        const content = await adopt(store.database, tenant, received, broken)
        return use(store, { content, names })
      },
      [hash, names, more],
    )
  } finally {
    for (const id of spare) {
      // The answer stands, and the sweep tries again.
      await discardUpload(host, tenant, id).catch((error: unknown) => {
        host.log.warn({ error: loggable(error) }, 'upload not discarded')
      })
    }
  }
}

async function checkStore(blobs: Blobs): Promise<void> {
  try {
    await blobs.has('documents')
  } catch (error) {
    if (!(error instanceof CertezaError) || error.code !== 'invalid_option') throw error
    const message =
      'This server has no blob store to keep files in. Start it with --blobs or CERTEZA_BLOBS, or ' +
      'pass `blobs` to createEngine: a folder that every worker can reach, or an s3://bucket/prefix URL.'
    throw refusal('conflict', 'bad_configuration', message, '')
  }
}

/** The upload of an equal content, if one of its files has gone missing. */
async function findBroken(
  sql: Sql,
  blobs: Blobs,
  tenant: string,
  hash: string,
): Promise<string | undefined> {
  const [twin] = await sql.rows<{ files: StoredFile[] }>(
    'SELECT files FROM certeza.document_contents WHERE tenant = $1 AND hash = $2',
    [tenant, hash],
  )
  for (const { key } of twin?.files ?? []) if (!(await blobs.has(key))) return uploadOf(key)
  return undefined
}

/** The content with these bytes. Its row stays locked, so an erasure sees who has come to use it. */
async function adopt(
  sql: Sql,
  tenant: string,
  { upload, files, hash }: Received,
  broken: string | undefined,
): Promise<string> {
  const [{ id, key }] = (await sql.rows(
    `INSERT INTO certeza.document_contents (id, tenant, hash, files) VALUES ($1, $2, $3, $4::text::jsonb)
     ON CONFLICT (tenant, hash) DO UPDATE SET hash = excluded.hash RETURNING id, files->0->>'key' AS key`,
    [newId(), tenant, hash, JSON.stringify(files)],
  )) as [{ id: string; key: string }]
  const holder = uploadOf(key)
  if (holder === broken) {
    await sql.rows('UPDATE certeza.document_contents SET files = $2::text::jsonb WHERE id = $1', [
      id,
      JSON.stringify(files),
    ])
    await beginUpload(sql, tenant, broken)
  }
  if (holder === upload || holder === broken) await keepUpload(sql, tenant, upload)
  return id
}
