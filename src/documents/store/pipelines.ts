import { CertezaError, type Client, type Definition } from '../../index.ts'
import { Pipeline } from '../model/pipeline.ts'

export const DEFAULT = 'default'
/** The pipeline of a document that only tries an unsaved one. No stored pipeline can have this name. */
export const TRIAL = '~trial'

export const kindOf = (name: string): string => (name === TRIAL ? 'pipeline-trial' : 'pipeline')

/** Runs are pinned to it as version 0, so it must never change. */
export const BUILT_IN: Definition<Pipeline> = {
  ...{ kind: 'pipeline', name: DEFAULT, version: 0, by: null, createdAt: new Date(0) },
  body: Pipeline.parse({
    types: [
      {
        id: 'invoice',
        keywords: ['factura', 'invoice'],
        fields: [
          {
            id: 'number',
            labels: ['Invoice number', 'Invoice no.', 'Número de factura', 'Factura N.º', 'Folio'],
          },
          {
            id: 'date',
            type: 'date',
            labels: ['Date', 'Invoice date', 'Fecha', 'Fecha de emisión'],
          },
          { id: 'total', type: 'money', labels: ['Total', 'Amount due', 'Total a pagar'] },
        ],
      },
    ],
  }),
}

/** The newest version by default. */
export async function readPipeline(
  { definitions }: Client,
  name: string,
  version?: number,
): Promise<Definition<Pipeline>> {
  if (name === DEFAULT && version === 0) return BUILT_IN
  try {
    return await definitions.get<Pipeline>(kindOf(name), name, version)
  } catch (error) {
    const isAbsent = error instanceof CertezaError && error.code === 'not_found'
    if (isAbsent && name === DEFAULT && version === undefined) return BUILT_IN
    throw error
  }
}
