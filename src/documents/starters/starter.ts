import type { z } from 'zod'
import type { DossierType } from '../dossiers/dossier-type.ts'
import type { Pipeline } from '../model/pipeline.ts'

export interface Starter {
  id: string
  pipeline: z.input<typeof Pipeline>
  dossierType: z.input<typeof DossierType> | null
}

/** Chooses a name's language. Labels and keywords are the documents' own, so they never change. */
export type Say = (english: string, spanish: string) => string
