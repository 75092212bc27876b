import type { Icon } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Need } from '../api/session.ts'

export interface Page {
  /** Under the tenant, such as `runs/$id`. */
  path: string
  /** Loaded when first shown. */
  view: () => Promise<{ default: () => ReactNode }>
  /** The least role that may see it. */
  needs?: Need
}

export interface SettingsTab extends Page {
  label: () => string
}

export interface NavEntry {
  path: string
  label: () => string
  icon: Icon
  group: 'operations' | 'guests' | 'documents' | 'demo'
  needs?: Need
  /** A hook that says how many things there need a person. */
  useCount?: () => number | undefined
}

/** What a folder of `features/` adds to the console. */
export interface Feature {
  /** It is shown only by a server that has this module. */
  module?: string
  nav?: NavEntry[]
  pages?: Page[]
  /** Their paths are under `settings/`. */
  settings?: SettingsTab[]
}
