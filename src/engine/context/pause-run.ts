import type { PauseCause } from '../control/pause.ts'
import type { Entry } from '../journal/entries.ts'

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
      'changed or is not deterministic. Restore the code of this version and resume the run, or ' +
      'cancel it and rerun it on a newer version.',
  )
}

export function stalled(): PauseRun {
  return new PauseRun(
    'Stalled',
    'The workflow has spent a minute awaiting something that did not come from ctx. Move that into ' +
      'ctx.step and resume the run.',
  )
}
