import type { Icon } from '@tabler/icons-react'
import { createContext, type ReactNode } from 'react'
import type { Need } from '../api/session.ts'
import type { Schema } from '../api/types.ts'
import type { Place } from '../ui/location.ts'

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

/** What a task is about, in the reader's language. */
export interface TaskSubject {
  title: string
  /** Tells it from others of the same title. */
  name?: ReactNode
  /** What the person is asked to do. */
  next: string
  /** Where they do it, and the words of the link. */
  to: Place
  open: string
}

/** What a folder of `features/` adds to the console. */
export interface Feature {
  /** It is shown only by a server that has this module. */
  module?: string
  nav?: NavEntry[]
  pages?: Page[]
  /** Their paths are under `settings/`. */
  settings?: SettingsTab[]
  /** For the Inbox. It gives nothing for a task that is not this feature's. */
  subjectOf?: (task: Schema<'Task'>) => TaskSubject | undefined
}

/** Those that this server has, for a view that draws on others without importing them. */
export const ServedFeatures = createContext<Feature[]>([])
