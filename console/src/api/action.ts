import { useRef, useState } from 'react'
import { v4 as uuid } from 'uuid'
import { refresh } from './cache.ts'
import { type Api, createApi } from './client.ts'
import { useTenant } from './session.ts'

export interface Action<Input> {
  /** Ignored while it is already running. */
  run: (input: Input) => void
  running: boolean
  error: Error | null
}

interface Outcomes<Result> {
  onDone?: (result: Result) => void
  onError?: (error: Error) => void
}

/**
 * Something that a person does. Each distinct request keeps one Idempotency-Key until the action
 * has succeeded, so pressing again after a lost answer does nothing twice.
 */
export function useAction<Result, Input = void>(
  act: (api: Api, input: Input) => Promise<Result>,
  { onDone, onError }: Outcomes<Result> = {},
): Action<Input> {
  const tenant = useTenant()
  const [keys] = useState(new Map<string, string>())
  const busy = useRef(false)
  const [state, setState] = useState({ running: false, error: null as Error | null })

  async function perform(input: Input): Promise<void> {
    const api = createApi(tenant, (request) => {
      const key = keys.get(request) ?? uuid()
      keys.set(request, key)
      return key
    })
    setState({ running: true, error: null })
    try {
      const result = await act(api, input)
      keys.clear()
      onDone?.(result)
      // The button stays busy until the page shows what it did.
      await refresh()
      setState({ running: false, error: null })
    } catch (thrown) {
      const error = thrown as Error
      setState({ running: false, error })
      onError?.(error)
      void refresh()
    } finally {
      busy.current = false
    }
  }

  return {
    ...state,
    run(input) {
      if (busy.current) return
      busy.current = true
      void perform(input)
    },
  }
}
