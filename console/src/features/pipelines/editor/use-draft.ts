import { useState } from 'react'
import { Problem } from '../../../ui/index.ts'
import { isSame, type Part, standingFaults } from './part.ts'

export interface Draft<Value> {
  part: Part<Value>
  changed: boolean
  /** The version that was the newest when the changes began. */
  base: number
  /** Changes when the whole value is replaced, so that its form starts afresh. */
  key: string
  /** With nothing, it goes back to what is published. */
  restart: (value?: Value) => void
  /** Sends the draft, and keeps what the server refuses in it. */
  send: <Result>(request: (value: Value) => Promise<Result>) => Promise<Result>
  /** Counts the refusals. */
  refusals: number
}

/** Follows what is published until somebody types. */
export function useDraft<Value>(published: Value, version: number): Draft<Value> {
  const [typed, setTyped] = useState<{ value: Value; base: number; from: Value }>()
  const [restarts, setRestarts] = useState(0)
  const [refused, setRefused] = useState({
    count: 0,
    sent: published,
    faults: [] as Problem['errors'],
  })
  // Changes that were undone are no reason to stay behind a colleague's version.
  const isKept = typed && (typed.base === version || !isSame(typed.value, typed.from))
  const { value, base, from } = isKept
    ? typed
    : { value: published, base: version, from: published }
  return {
    part: {
      value,
      path: '',
      faults: standingFaults(refused.faults, refused.sent, value),
      set: (to) => setTyped({ value: to, base, from }),
    },
    changed: !isSame(value, published),
    base,
    key: `${base} ${restarts}`,
    refusals: refused.count,
    restart(to) {
      setTyped(to && { value: to, base: version, from: published })
      setRestarts(restarts + 1)
      setRefused({ ...refused, faults: [] })
    },
    async send(request) {
      setRefused({ ...refused, faults: [] })
      try {
        return await request(value)
      } catch (error) {
        if (isAboutFields(error))
          setRefused({ count: refused.count + 1, sent: value, faults: error.errors })
        throw error
      }
    },
  }
}

/** Such a problem is shown at its fields, not in a notice. */
export const isAboutFields = (error: unknown): error is Problem =>
  error instanceof Problem &&
  error.code === 'invalid' &&
  error.errors.length > 0 &&
  error.errors.every(({ field }) => field !== '' && field !== 'file')
