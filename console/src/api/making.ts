import { useState } from 'react'
import { Problem } from './problem.ts'

export interface Making {
  /** The id of a save whose answer was lost. What has it now is the form's own, not a namesake. */
  lostId: string | undefined
  make: <Result>(
    chooseId: () => Promise<string>,
    save: (id: string) => Promise<Result>,
  ) => Promise<Result>
}

/**
 * For a form that makes one thing with a PUT. That has no Idempotency-Key, so after a lost answer
 * the form keeps its id, and sending it again makes no second one.
 */
export function useMaking(): Making {
  const [lostId, setLostId] = useState<string>()
  return {
    lostId,
    async make(chooseId, save) {
      const id = lostId ?? (await chooseId())
      try {
        return await save(id)
      } catch (error) {
        if (!(error instanceof Problem && error.refused)) setLostId(id)
        throw error
      }
    },
  }
}
