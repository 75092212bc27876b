import { decode, type Encoded, encode } from '../../core/codec.ts'
import { newId } from '../../core/ids.ts'
import { type EntryDetail, endOfWait } from '../journal/entries.ts'
import { outcomeOf } from '../journal/messages.ts'
import { closeTask } from '../tasks/close.ts'
import type { Operation } from './operation.ts'
import type { ReceivedSignal } from './types.ts'
import { topic } from './waits.ts'

// Sleeps, signals and tasks. A wait's end is journalled when it begins, so no replay moves it.

export async function performSleep(operation: Operation, end: EntryDetail): Promise<void> {
  const began = operation.lastNote ?? (await operation.note({ event: 'began', detail: end }))
  await operation.wait({ kind: 'timer', step: operation.step, until: endOfWait(began) ?? 0 })
  await operation.finish({ event: 'completed' })
}

export async function performSignalWait(
  operation: Operation,
  names: string[],
  delayMs: number | undefined,
): Promise<void> {
  const began =
    operation.lastNote ?? (await operation.note({ event: 'began', detail: { delayMs } }))
  const signal = await operation.wait(
    { kind: 'signal', step: operation.step, names, until: endOfWait(began) },
    names.map((name) => topic('signal', name)),
  )
  await operation.finish({
    event: 'completed',
    value: signal?.value,
    detail: signal && { message: signal.seq, signal: signal.name },
  })
}

export function receivedSignal(
  value: Encoded | null | undefined,
  name: string | undefined,
): ReceivedSignal<unknown> {
  return name === undefined ? { received: false } : { received: true, name, payload: decode(value) }
}

export interface Question {
  title: string
  choices: readonly string[]
  payload: unknown
  delayMs: number | undefined
}

export function taskPerformer({
  title,
  choices,
  payload,
  delayMs,
}: Question): (operation: Operation) => Promise<void> {
  const encoded = encode(`The payload of task "${title}"`, payload)
  return async (operation) => {
    const { step, shielded, stage } = operation
    const { database, writers } = stage.host
    const task = { title, choices, payload: encoded, shielded }
    const opening = { event: 'began', detail: { id: newId(), delayMs } } as const
    const began =
      operation.lastNote ??
      (await operation.write(writers.tasks, opening, { task }, encoded.length)).entry
    const awaited = { kind: 'task', step, taskId: began.detail?.id as string } as const
    let answer = await operation.wait({ ...awaited, until: endOfWait(began) }, [
      topic('task', step),
    ])
    if (!answer) {
      // A decision may be racing the timeout. The task's row says which won, and sends the message.
      await database.persist(() =>
        database.transaction((sql) => closeTask(sql, awaited.taskId, { status: 'expired' })),
      )
      answer = await operation.message(awaited, topic('task', step))
    }
    await operation.finish(outcomeOf(answer))
  }
}
