import { Readable } from 'node:stream'
import { z } from 'zod'
import { show } from '../../core/errors.ts'
import type { Blobs } from '../../index.ts'
import { READERS } from '../../server/access/roles.ts'
import { attachment } from '../../server/http/attachment.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route, type Store } from '../../server/route.ts'
import { Name } from '../../server/schemas/common.ts'
import { readPage } from '../catalogue/results.ts'
import { deskOf } from '../desk.ts'
import type { Findings, PageRef } from '../model/section.ts'
import { versionQuery } from '../schemas/queries.ts'
import { getJson } from '../store/blobs.ts'
import { IMAGE_PIXELS, readFiles } from '../store/contents.ts'
import { isInFlight, readDocument, readVersion, type VersionRow } from '../store/documents.ts'
import { mapAtMost } from '../store/pace.ts'
import { readSectionRows, type SectionRow } from '../store/sections.ts'
import { textOf } from '../understand/index.ts'
import { checkEnded, sectionOf } from './checks.ts'

type Asked = Store & { tenant: string; params: { id: string }; query: { version?: number } }

export const contentRoutes: Route[] = [
  route({
    id: 'getDocumentText',
    method: 'get',
    path: '/documents/{id}/text',
    summary: "Read a document's text",
    description: 'A form feed parts one page from the next. 409 until all of it has been read.',
    roles: READERS,
    query: versionQuery(1).extend({
      section: Name.optional().meta({ description: 'Only this one' }),
    }),
    response: 'text/plain',
    async handle(input) {
      const { database, client, params, query } = input
      const { version, status } = await versionOf(input)
      const all = await readSectionRows(database, params.id, version)
      if (all.length === 0) {
        const why = isInFlight(status)
          ? 'Wait for it to be read'
          : 'It was never read. Reprocess it'
        throw new Problem('conflict', `The document has no text. ${why}.`)
      }
      const rows = query.section === undefined ? all : [sectionOf(all, query.section)]
      const refs = await mapAtMost(rows, (row) => pagesOf(client.blobs, checkRead(row)))
      const headers = { 'content-type': 'text/plain; charset=utf-8' }
      return new Response(webStream(texts(client.blobs, refs.flat())), { headers })
    },
  }),
  route({
    id: 'getPageImage',
    method: 'get',
    path: '/documents/{id}/pages/{page}/image',
    summary: "See a page upright, as its fields' boxes fit it",
    roles: READERS,
    query: versionQuery(1).extend({ size: z.enum(['small', 'large']).default('large') }),
    response: 'image/jpeg',
    async handle(input) {
      const { host, database, client, tenant, params, query, raw } = input
      const { version, content } = await versionOf(input)
      const page = numberOf('page', params.page)
      const rows = await readSectionRows(database, params.id, version)
      const section = rows.find(({ pages }) => pages.includes(page))
      const refs = section ? await pagesOf(client.blobs, section) : []
      const angle = refs.find(({ number }) => number === page)?.angle ?? 0
      // A browser asks again each time, so that an erasure or a revoked key holds at once.
      const etag = `"${content}-${page}-${angle}-${query.size}"`
      const headers = { etag, 'cache-control': 'private, no-cache' }
      if (raw.headers.get('if-none-match')?.includes(etag)) {
        return new Response(null, { status: 304, headers })
      }
      const pages = deskOf(host).content(tenant, content)
      const image = await pages.image(page, angle, IMAGE_PIXELS[query.size])
      return new Response(new Uint8Array(image), {
        headers: { ...headers, 'content-type': 'image/jpeg' },
      })
    },
  }),
  route({
    id: 'getDocumentFile',
    method: 'get',
    path: '/documents/{id}/files/{file}',
    summary: 'Download a file as it was uploaded. They count from 1',
    roles: READERS,
    query: versionQuery(1),
    response: 'application/octet-stream',
    async handle(input) {
      const { content, names } = await versionOf(input)
      const index = numberOf('file', input.params.file) - 1
      const file = (await readFiles(input.database, content))[index]
      if (!file) throw new Problem('not_found', `The document has no file ${index + 1}.`)
      const headers = {
        'content-type': file.type,
        'content-length': String(file.size),
        'content-disposition': attachment(names[index] as string),
      }
      const isHead = input.raw.method === 'HEAD'
      return new Response(isHead ? null : webStream(await input.client.blobs.stream(file.key)), {
        headers,
      })
    },
  }),
]

async function versionOf(asked: Asked): Promise<VersionRow & { content: string }> {
  const { database, tenant, params, query } = asked
  const { id, version } = await readDocument(database, tenant, params.id)
  const { content, ...row } = await readVersion(database, id, query.version ?? version)
  if (content === null) throw new Problem('not_found', `Document ${id} has been erased.`)
  return { ...row, content }
}

function numberOf(what: string, given: string): number {
  if (/^[1-9]\d{0,8}$/.test(given)) return Number(given)
  throw new Problem('not_found', `The document has no ${what} ${show(given)}. They count from 1.`)
}

function checkRead(row: SectionRow): SectionRow {
  if (checkEnded(row).findings !== null) return row
  throw new Problem(
    'conflict',
    `Section ${row.number} failed, so it has no text. Reprocess it, or ask for another section.`,
  )
}

async function pagesOf(blobs: Blobs, { findings }: SectionRow): Promise<PageRef[]> {
  return findings === null ? [] : (await getJson<Findings>(blobs, findings)).pages
}

async function* texts(blobs: Blobs, refs: PageRef[]): AsyncGenerator<Buffer> {
  for (const [index, ref] of refs.entries()) {
    yield Buffer.from(`${index > 0 ? '\f' : ''}${textOf(await readPage(blobs, ref))}\n`)
  }
}

function webStream(chunks: AsyncIterable<Buffer>): ReadableStream {
  return Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream
}
