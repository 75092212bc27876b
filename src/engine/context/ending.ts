import { encode } from '../../core/codec.ts'
import { errorType } from '../../core/spans.ts'
import { storeError } from '../../core/stored-error.ts'
import { disarm } from '../control/cancel.ts'
import { outcomeOf } from '../journal/messages.ts'
import { ownJob } from '../queue/own.ts'
import { cancelledEnding, type Ending, finish } from '../runs/finish.ts'
import { runNotice } from '../runs/notices.ts'
import type { Operation, Stage } from './operation.ts'
import { topic } from './waits.ts'

export function completed(workflow: string, output: unknown): Ending {
  try {
    return { status: 'completed', output: encode(`The output of workflow "${workflow}"`, output) }
  } catch (error) {
    return failed(error)
  }
}

export function failed(error: unknown): Ending {
  return { status: 'failed', error: storeError(error) }
}

/** Commits the run's end. `looseEnds` says that some calls are still out, such as a race's losers. */
export async function commitEnding(
  { job, host, outbox }: Stage,
  given: Ending,
  looseEnds: boolean,
): Promise<void> {
  const { id, fence } = job
  const { database, writers } = host
  // A cancelled run ends as cancelled whatever its code makes of it; a failed cleanup is the cause.
  const cause = given.error?.name === 'Cancelled' ? undefined : (given.error ?? undefined)
  const ending = job.cancelled ? cancelledEnding(id, cause) : given
  const failure = ending.status === 'failed' && ending.error
  const notice = failure && runNotice(job, 'failed', errorType(failure))
  if (!looseEnds) {
    await outbox.write(writers.finish, ending, ending.output?.length)
    if (notice) database.tell(notice)
    return
  }
  await outbox.sent()
  await database.persist(() =>
    database.transaction(async (sql) => {
      if (!(await ownJob(sql, job))) return
      await disarm(sql, [id], 'ended')
      await finish(sql, { [id]: { fence, items: [ending] } })
      if (notice) sql.tell(notice)
    }),
  )
}

/**
 * What a cancelled run's call gets instead of being carried out. An effect's verdict or a child's
 * result that came first is still told, so that cleanup can undo it.
 */
export function refuse(operation: Operation): Promise<void> {
  const { kind, step, stage } = operation
  const news = (kind === 'effect' || kind === 'child') && stage.waits.take(topic(kind, step))
  const told = news && (kind === 'effect' || news.detail?.event === 'completed')
  return operation.finish(told ? outcomeOf(news) : { event: 'cancelled' })
}
