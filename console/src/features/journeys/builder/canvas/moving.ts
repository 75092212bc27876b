import { createContext } from 'react'

/** The step whose new place is being chosen, if any. */
export const Moving = createContext<[string | undefined, (id?: string) => void]>([
  undefined,
  () => {},
])
