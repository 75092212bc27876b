import type { z } from 'zod'
import type { Task } from '../../index.ts'
import { raise } from '../../server/events/event.ts'
import { Problem } from '../../server/http/problem.ts'
import type { Store } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import { closeTaskOf } from '../run/tasks.ts'
import { VERDICT_EVENT } from './names.ts'
import { type DossierRow, keyOf, note, OF_DOSSIER, timeNow } from './rows.ts'
import type { Decision, Judgement, NewDecision } from './schemas.ts'

interface ReviewRow extends Pick<Judgement, 'score' | 'verdict'> {
  number: number
  version: number
  taskRun: string | null
  decision: Decision | null
}

export async function findReview(
  sql: Sql,
  dossier: DossierRow,
  number: number | null,
): Promise<ReviewRow | undefined> {
  if (number === null) return undefined
  const [review] = await sql.rows<ReviewRow>(
    `SELECT number, version, score, judgement->>'verdict' AS verdict, task_run AS "taskRun", decision
     FROM certeza.dossier_reviews WHERE ${OF_DOSSIER} AND number = $3`,
    [...keyOf(dossier), number],
  )
  return review
}

export async function announce(
  sql: Sql,
  dossier: DossierRow,
  { number, version, score, verdict }: Omit<ReviewRow, 'taskRun' | 'decision'>,
  decision: Decision['choice'] | null,
): Promise<void> {
  await raise(sql, dossier.tenant, VERDICT_EVENT, {
    ...{ dossier: dossier.id, version, review: number, score, verdict, decision },
    current: dossier.review === number,
  })
}

/** Keeps a decision with the review that it was made on. The first one stands. */
export async function keepDecision(
  sql: Sql,
  dossier: DossierRow,
  review: ReviewRow,
  made: Pick<Task, 'choice' | 'by' | 'note' | 'at'>,
): Promise<void> {
  if (review.decision) return
  const { number, version } = review
  const choice = made.choice as Decision['choice']
  await sql.rows(
    `WITH listed AS (UPDATE certeza.dossiers SET choice = $5 WHERE tenant = $1 AND id = $2 AND review = $3)
     UPDATE certeza.dossier_reviews SET decision = $4::text::jsonb WHERE ${OF_DOSSIER} AND number = $3`,
    [
      ...keyOf(dossier),
      number,
      JSON.stringify({ choice, by: made.by, note: made.note, at: made.at, version }),
      choice,
    ],
  )
  const said = { by: made.by, choice, note: made.note ?? undefined }
  await note(sql, dossier, { event: 'decided', version, review: number, ...said })
  await announce(sql, dossier, review, choice)
}

/** Withdraws the task of a locked dossier's verdict, unless a person has just decided it. */
export async function withdrawTask(
  { client, database }: Store,
  dossier: DossierRow,
  author: { by: string; note: string },
): Promise<void> {
  const review = await findReview(database, dossier, dossier.review)
  if (!review?.taskRun || review.decision) return
  const task = await closeTaskOf(client, review.taskRun, author)
  if (task?.status === 'decided') await keepDecision(database, dossier, review, task)
}

export async function decide(
  { client, database }: Store,
  dossier: DossierRow,
  { version, ...made }: z.output<typeof NewDecision> & { by: string },
): Promise<void> {
  const refusal = (why: string): Problem =>
    new Problem('conflict', `Dossier "${dossier.id}" ${why}`)
  const already = ({ choice, by }: Pick<Task, 'choice' | 'by'>): Problem =>
    refusal(`was already decided as "${choice}" by ${by}. That stands.`)

  if (version !== dossier.version) {
    throw refusal(`is at version ${dossier.version}, not ${version}. Look at it again first.`)
  }
  const review = await findReview(database, dossier, dossier.review)
  if (!review) throw refusal('has not been reviewed as it is now. Wait for its verdict.')
  if (review.decision) throw already(review.decision)
  if (!review.taskRun) {
    const standing = review.verdict ?? 'incomplete'
    throw refusal(`is ${standing}. A person decides only a dossier whose verdict is "review".`)
  }

  const own = { ...made, note: made.note || null, at: await timeNow(database) }
  const task = await closeTaskOf(client, review.taskRun, { choice: own.choice, by: own.by })
  const decided = task?.status === 'decided' ? { ...task, note: task.note ?? own.note } : own
  if (decided.by !== own.by || decided.choice !== own.choice) throw already(decided)
  await keepDecision(database, dossier, review, decided)
}
