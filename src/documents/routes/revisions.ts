import type { z } from 'zod'
import { OPERATORS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Rich, type Route, route, type Store, type TenantInput } from '../../server/route.ts'
import { type Findings, withEdits } from '../model/section.ts'
import { accepted, edited, sign } from '../run/review.ts'
import { reviseSections } from '../run/versions.ts'
import { Acceptance, Correction } from '../schemas/changes.ts'
import { DocumentSummary } from '../schemas/documents.ts'
import { getJson, keep } from '../store/blobs.ts'
import { type DocumentRow, readDocument, readVersion } from '../store/documents.ts'
import { readPipeline } from '../store/pipelines.ts'
import { readEdits, type SectionRow } from '../store/sections.ts'
import { decideTask } from './changes.ts'
import { checkRevisable, sectionToChange } from './checks.ts'
import { corrected } from './corrections.ts'
import { showSummary } from './views.ts'

type Request = Pick<TenantInput, 'host' | 'database' | 'tenant' | 'caller'> & {
  params: { id: string }
  body: { version?: number; note?: string }
  write(work: (store: Store) => Promise<Reply>): Promise<Reply>
}
type Reply = Rich<z.output<typeof DocumentSummary>>
type Revision = { changed?: SectionRow[]; again?: SectionRow[] }

const MOST_TRIES = 10

export const revisionRoutes: Route[] = [
  route({
    id: 'correctSection',
    method: 'post',
    path: '/documents/{id}/sections/{section}/corrections',
    summary: "Correct a section's type or fields",
    description: '409 while the section is being read. Corrections outlast a reprocessing.',
    roles: OPERATORS,
    body: Correction,
    transaction: 'manual',
    response: DocumentSummary,
    handle: (input) =>
      revise(input, 'corrected', (document) =>
        correct(input, document, input.params.section, input.body, input.caller.name),
      ),
  }),
  route({
    id: 'acceptDocument',
    method: 'post',
    path: '/documents/{id}/accept',
    summary: 'Accept a document in review as it is',
    description: 'This settles its open questions, and decides its task.',
    roles: OPERATORS,
    body: Acceptance,
    transaction: 'manual',
    response: DocumentSummary,
    handle: (input) =>
      revise(input, 'accepted', async ({ id, status, version }) => {
        if (status !== 'in_review') {
          throw new Problem(
            'conflict',
            `Document ${id} is ${status}. Only one in review can be accepted.`,
          )
        }
        return { changed: await accepted(input, id, version, input.caller.name) }
      }),
  }),
]

/** `prepare` writes blobs, which no transaction should wait for. If another version comes first, it starts over. */
async function revise(
  { host, database, tenant, params: { id }, body, caller, write }: Request,
  cause: 'corrected' | 'accepted',
  prepare: (document: DocumentRow) => Promise<Revision>,
): Promise<Reply> {
  const reason = { cause, by: caller.name, note: body.note }
  for (let tries = 1; ; tries++) {
    const seen = await readDocument(database, tenant, id)
    const prepared = (async (): Promise<Revision> => {
      checkRevisable(seen, body.version)
      return prepare(seen)
    })()
    // A refusal is thrown inside the transaction, where a repeated request has had its first answer.
    await prepared.catch(() => {})
    let isOvertaken = false
    try {
      return await write(async (store) => {
        const revision = await prepared
        let document = await readDocument(store.database, tenant, id, 'FOR UPDATE')
        isOvertaken = document.version !== seen.version
        checkRevisable(document, seen.version)
        if (cause === 'accepted')
          document = await decideTask(store, document, 'accept', caller.name)
        await reviseSections(host, store, document, reason, revision)
        return showSummary(store.database, tenant, id)
      })
    } catch (error) {
      if (!isOvertaken || tries === MOST_TRIES) throw error
    }
  }
}

async function correct(
  { database, client }: Store,
  document: DocumentRow,
  section: string,
  correction: Correction,
  by: string,
): Promise<Revision> {
  const { blobs } = client
  const { id, version } = document
  const row = await sectionToChange(database, document, section)
  const { type } = correction
  if (row.findings === null && type === undefined) {
    throw new Problem('conflict', `Section ${row.number} failed. Reprocess it, or give its type.`)
  }
  const { pipeline, pipelineVersion } = await readVersion(database, id, version)
  const { body } = await readPipeline(client, pipeline, pipelineVersion)
  const before = await readEdits(blobs, row.edits)
  const { fields } = row.findings
    ? withEdits(row.findings, await getJson<Findings>(blobs, row.findings), before)
    : { fields: {} }
  const signature = await sign(database, by)
  const edits = {
    ...before,
    ...(type !== undefined && { type: { value: type, ...signature } }),
    fields: corrected(body, { type: row.type, fields, edits: before }, correction, signature),
  }
  if (row.findings !== null && (type === undefined || type === row.type)) {
    return { changed: [await edited(blobs, id, row, edits)] }
  }
  return { again: [{ ...row, edits: await keep(blobs, id, edits) }] }
}
