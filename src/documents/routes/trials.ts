import { z } from 'zod'
import { OPERATORS } from '../../server/access/roles.ts'
import { checkShape, LARGEST_JSON } from '../../server/http/body.ts'
import { check } from '../../server/http/input.ts'
import { type Route, route } from '../../server/route.ts'
import type { Pipeline } from '../model/pipeline.ts'
import { TRIAL_EXPIRY } from '../run/jobs.ts'
import { readAnew } from '../run/versions.ts'
import { DocumentSummary } from '../schemas/documents.ts'
import { NewPipeline } from '../schemas/pipelines.ts'
import { kindOf, TRIAL } from '../store/pipelines.ts'
import { type Part, partsOf, refusal } from '../uploads/form.ts'
import { receive } from '../uploads/receive.ts'
import { checkPipeline } from './pipelines.ts'
import { Files, FORM, insertDocument } from './uploads.ts'
import { showSummary } from './views.ts'

export const trialRoute: Route = route({
  id: 'tryPipeline',
  internal: true,
  method: 'post',
  path: '/pipelines/trials',
  summary: 'Try an unsaved pipeline on a file',
  description:
    'Read the result like any document. It is in no list, raises no event or task, and is erased after a day.',
  roles: OPERATORS,
  upload: {
    types: FORM,
    form: z.object({
      pipeline: z.string().meta({ description: 'A pipeline, as JSON. It comes before the files' }),
      ...Files.shape,
    }),
  },
  transaction: 'manual',
  status: 202,
  response: DocumentSummary,
  async handle(input) {
    const { host, tenant, caller } = input
    const parts = partsOf(input.raw, input.upload)
    try {
      const json = await jsonOf((await parts.next()).value)
      const body: Pipeline = await checkPipeline(
        host,
        check('The pipeline', 'invalid', NewPipeline, json),
      )
      return await receive(
        input,
        parts,
        async (store, source) => {
          const { version } = await store.client.definitions.publish(kindOf(TRIAL), TRIAL, body)
          const place = { tenant, pipeline: TRIAL, dossier: null, request: null }
          const document = await insertDocument(store, place)
          await readAnew(store, document, {
            ...{ cause: 'uploaded', by: caller.name, note: null, ...source },
            ...{ pipeline: TRIAL, pipelineVersion: version },
          })
          await store.client.start(TRIAL_EXPIRY, { document: document.id })
          return showSummary(store.database, tenant, document.id)
        },
        body,
      )
    } finally {
      await parts.return(undefined)
    }
  },
})

/** It may come as text or as a file, as curl -F pipeline=@invoices.json sends it. */
async function jsonOf(part: Part | undefined): Promise<unknown> {
  const refuse = (message: string): Error =>
    refusal('invalid', 'bad_configuration', message, 'pipeline')
  if (part?.field !== 'pipeline') {
    throw refuse('Begin the form with a field "pipeline" that holds the pipeline as JSON.')
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of part.text === undefined ? part.bytes : [Buffer.from(part.text)]) {
    size += chunk.length
    if (size >= LARGEST_JSON) {
      throw refusal('too_large', 'too_large', 'The pipeline must be under 1 MiB.', 'pipeline')
    }
    chunks.push(chunk)
  }
  let json: unknown
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)))
  } catch {
    throw refuse('The field "pipeline" is not JSON in UTF-8. Send the body that a PUT would take.')
  }
  checkShape(json, 1, Number.MAX_SAFE_INTEGER)
  return json
}
