import { type PauseCause, pauseOwned } from '../control/pause.ts'
import type { Entry } from '../journal/entries.ts'
import { commitEnding, failed } from './ending.ts'
import type { Stage } from './operation.ts'

/** The run cannot safely go on, and failing it would lose what it has done. It waits for a person. */
export class PauseRun extends Error {
  readonly pauseCause: PauseCause

  constructor(cause: PauseCause, message: string) {
    super(message)
    this.pauseCause = cause
  }
}

export function replayMismatch({ kind, step }: Entry): PauseRun {
  return new PauseRun(
    'ReplayMismatch',
    `The journal has the ${kind} "${step}", which the workflow no longer asks for. Its code has ` +
      'changed or is not deterministic, as with Date.now() or fetch outside a step. Restore the ' +
      'code of this version and resume the run, or cancel it and rerun it on a newer version.',
  )
}

export function stalled(): PauseRun {
  return new PauseRun(
    'Stalled',
    'The workflow has spent a minute awaiting something that did not come from ctx. Move that into ' +
      'ctx.step and resume the run.',
  )
}

export async function commitPause(stage: Stage, { pauseCause, message }: PauseRun): Promise<void> {
  const { job, host, outbox } = stage
  // Cancelling is the way out of such a pause, so it must not lead back into one.
  if (job.cancelled) {
    return commitEnding(
      stage,
      failed(Object.assign(new Error(message), { name: pauseCause })),
      true,
    )
  }
  await outbox.sent()
  await pauseOwned(host.database, job, { cause: pauseCause, message })
}
