import type { Schema } from '../../ui/index.ts'

export type Import = Schema<'Import'>
export type Preview = Schema<'ImportPreview'>
export type Settings = Schema<'ImportSettings'>
export type Field = Schema<'ReservationField'>

/** What each part of a draft's form is given. */
export interface Editing {
  preview: Preview
  settings: Settings
  change: (changes: Partial<Settings>) => void
}
