import { type Blobs, type Workflow, workflow } from '../../index.ts'
import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { type Edits, type Findings, type Signature, withEdits } from '../model/section.ts'
import { getJson, keep } from '../store/blobs.ts'
import { readDocument } from '../store/documents.ts'
import { mapAtMost } from '../store/pace.ts'
import { readEdits, readSectionRows, type SectionRow } from '../store/sections.ts'
import { REVIEW, STUBBORN } from './jobs.ts'
import { reviseSections } from './versions.ts'
import { type Author, withdrawDocument } from './withdraw.ts'

interface ReviewJob {
  document: string
  version: number
}

const CHOICES = ['accept', 'withdraw'] as const

/** Asks a person about a version that is in review, and does what they decide. */
export function reviewWorkflow(host: Host): Workflow<ReviewJob, void> {
  return workflow({ name: REVIEW }, async (ctx, job: ReviewJob) => {
    const { document, version } = job
    const answer = await ctx.ask('ask', {
      title: `Review document ${document}, version ${version}`,
      choices: CHOICES,
      payload: { kind: 'document', document, version },
    })
    if (answer.status !== 'decided') return
    const { choice, by, note } = answer
    await ctx.step(choice, () => apply(host, ctx.tenant, job, choice, { by, note }), STUBBORN)
  })
}

/** Safe to repeat: once it is done, the version is no longer the newest. */
async function apply(
  host: Host,
  tenant: string,
  { document: id, version }: ReviewJob,
  choice: (typeof CHOICES)[number],
  author: Author,
): Promise<void> {
  const outside = { database: host.database, client: host.engine.tenant(tenant) }
  if ((await readDocument(host.database, tenant, id)).version !== version) return
  const changed = choice === 'accept' ? await accepted(outside, id, version, author.by) : []
  await host.transaction(tenant, async (store) => {
    const locked = await readDocument(store.database, tenant, id, 'FOR UPDATE')
    if (locked.version !== version) return
    // The new version must not cancel this very run.
    const document = { ...locked, reviewRun: null }
    if (choice === 'withdraw') return withdrawDocument(host, store, document, author)
    await reviseSections(host, store, document, { ...author, cause: 'accepted' }, { changed })
  })
}

/** The sections that are in review, as they are once their open questions are accepted. */
export async function accepted(
  { database, client: { blobs } }: Store,
  document: string,
  version: number,
  by: string,
): Promise<SectionRow[]> {
  const signature = await sign(database, by)
  const rows = await readSectionRows(database, document, version)
  const open = rows.filter(({ status }) => status === 'in_review')
  return mapAtMost(open, async (row) => {
    const accepted = { findings: row.findings as string, questions: row.questions, ...signature }
    return edited(blobs, document, row, { ...(await readEdits(blobs, row.edits)), accepted })
  })
}

/** Keeps the edits of a section that has findings, and gives its row with the questions left. */
export async function edited(
  blobs: Blobs,
  document: string,
  row: SectionRow,
  edits: Edits,
): Promise<SectionRow> {
  const key = row.findings as string
  const { questions } = withEdits(key, await getJson<Findings>(blobs, key), edits)
  const status = questions.length > 0 ? 'in_review' : 'completed'
  return { ...row, questions, status, edits: await keep(blobs, document, edits) }
}

export async function sign(sql: Sql, by: string): Promise<Signature> {
  const [{ at }] = (await sql.rows('SELECT certeza.now() AS at')) as [{ at: Date }]
  return { by, at: at.toISOString() }
}
