import { hashKey } from '@tanstack/react-query'
import { useState } from 'react'
import { Problem } from './problem.ts'

export interface Making {
  /** The id under which these same settings were sent, with no answer. It is no namesake's. */
  lostId: string | undefined
  make: <Result>(
    chooseId: () => Promise<string>,
    save: (id: string) => Promise<Result>,
  ) => Promise<Result>
}

/**
 * For a form that makes one thing with a PUT. That has no Idempotency-Key, so after a lost answer
 * the same settings keep their id. Changed ones do not: a colleague may have taken it since.
 */
export function useMaking(settings: object): Making {
  const [lost, setLost] = useState<{ id: string; sent: string }>()
  const sent = hashKey([settings])
  const lostId = lost?.sent === sent ? lost.id : undefined
  return {
    lostId,
    async make(chooseId, save) {
      const id = lostId ?? (await chooseId())
      try {
        return await save(id)
      } catch (error) {
        if (!(error instanceof Problem && error.refused)) setLost({ id, sent })
        throw error
      }
    },
  }
}
