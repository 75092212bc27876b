import { CertezaError, type Client, type Task } from '../../index.ts'

/** A `catch` for a call on a run or task that may have ended, closed or been swept meanwhile. */
export function unlessOver(error: unknown): undefined {
  const code = error instanceof CertezaError && error.code
  if (code === 'not_found' || code === 'conflict') return undefined
  throw error
}

/** An operator's rerun asks again, in a task of its own. */
async function lastRerun(client: Client, runId: string): Promise<string> {
  const run = await client.runs.get(runId).catch(unlessOver)
  return run?.rerunBy ? lastRerun(client, run.rerunBy) : runId
}

/** The task of a run that opens one, once it has. */
export async function taskOf(client: Client, runId: string): Promise<Task | undefined> {
  return (await client.tasks.list({ runId: await lastRerun(client, runId), limit: 1 })).items[0]
}

/**
 * Closes a run's task, with `choice` if there is one, or sees to it that it never opens. It gives
 * the task as it ends up, since a person may have got there first. No erasure reaches a task,
 * so `note` is never a person's own.
 */
export async function closeTaskOf(
  client: Client,
  runId: string,
  { choice, ...author }: { choice?: string; by: string; note?: string },
): Promise<Task | undefined> {
  const task = await taskOf(client, runId)
  if (task && task.status !== 'open') return task
  const closing = !task
    ? client.runs.cancel(await lastRerun(client, runId), author)
    : choice === undefined
      ? client.tasks.withdraw(task.id, author)
      : client.tasks.decide(task.id, { choice, ...author })
  await closing.catch(unlessOver)
  return taskOf(client, runId)
}
