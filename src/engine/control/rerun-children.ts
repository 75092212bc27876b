import type { Encoded } from '../../core/codec.ts'
import type { Sql } from '../../store/database.ts'
import type { NewEntry } from '../journal/entries.ts'
import type { Ending } from '../runs/finish.ts'
import type { RerunPlan } from './rerun-plan.ts'

/** The newest run in the lineage of the child `original`. */
interface Newest {
  original: string
  id: string
  status: Ending['status'] | null
  output: Encoded | null
  begun: boolean
}

/**
 * Gives the entries by which a rerun takes over the children that its original had out. One that
 * has completed, perhaps in a rerun of its own, is reused, and such a rerun that is under way is
 * adopted. One that stopped short goes to `rerunChild`, if given. The rest are started afresh.
 */
export async function carryChildren(
  sql: Sql,
  { children, from }: RerunPlan,
  parentId: string,
  rerunChild: ((id: string) => Promise<string>) | undefined,
): Promise<NewEntry[]> {
  const lineages = await newestOf(
    sql,
    children.flatMap(({ detail }) => detail?.id ?? []),
  )

  async function goOnWith({ id, status, begun }: Newest): Promise<string | undefined> {
    if (status === null) return (await adopt(sql, id, parentId)) ? id : undefined
    return begun ? rerunChild?.(id) : undefined
  }

  const entries: NewEntry[] = []
  for (const { kind, step, detail } of children) {
    const child = lineages.get(detail?.id ?? '')
    if (!child) continue
    if (child.status !== 'completed') {
      const id = await goOnWith(child)
      if (id) entries.push({ kind, step, event: 'began', detail: { id } })
    } else if (step !== from || child.id !== child.original) {
      const { id, output: value } = child
      entries.push({ kind, step, event: 'completed', value, detail: { id, reused: true } })
    }
  }
  return entries
}

async function newestOf(sql: Sql, ids: string[]): Promise<Map<string, Newest>> {
  const rows = await sql.rows<Newest>(
    `WITH RECURSIVE lineage AS (
       SELECT id AS original, id FROM unnest($1::uuid[]) id
       UNION ALL SELECT l.original, r.id FROM lineage l JOIN certeza.runs r ON r.rerun_of = l.id)
     SELECT l.original, l.id, e.status, e.output,
            EXISTS (SELECT FROM certeza.journal WHERE run_id = l.id) AS begun
     FROM lineage l LEFT JOIN certeza.run_ends e ON e.run_id = l.id
     WHERE NOT EXISTS (SELECT FROM certeza.runs WHERE rerun_of = l.id)`,
    [ids],
  )
  return new Map(rows.map((row) => [row.original, row]))
}

async function adopt(sql: Sql, id: string, parentId: string): Promise<boolean> {
  // Locked, so that it cannot end between here and the commit without telling its new parent.
  const live = await sql.rows(
    'SELECT FROM certeza.queue WHERE id = $1 AND NOT cancelled FOR UPDATE',
    [id],
  )
  if (live.length === 0) return false
  await sql.rows('UPDATE certeza.runs SET parent_id = $2, attached = true WHERE id = $1', [
    id,
    parentId,
  ])
  return true
}
