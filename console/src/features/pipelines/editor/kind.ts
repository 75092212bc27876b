import { formatDate } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'

export const LISTS = { pipeline: 'pipelines', dossierType: 'dossier-types' }

/** The two things that are edited as a draft and published as versions. */
export type Kind = keyof typeof LISTS

/** What the server adds to one. */
export interface Stamp {
  id: string
  version: number
  by: string | null
  createdAt: string | null
}

export function withoutStamp<Value>({
  id,
  version,
  by,
  createdAt,
  ...value
}: Value & Stamp): Value {
  return value as Value
}

export function stampText({ version, by, createdAt }: Omit<Stamp, 'id'>): string {
  if (version === 0 || !createdAt) return t('editor.builtIn')
  const day = formatDate(createdAt, { dateStyle: 'medium' })
  return [t('editor.version', { version }), by, day].filter(Boolean).join(' · ')
}
