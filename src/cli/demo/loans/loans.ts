import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { toError } from '../../../core/errors.ts'
import type { Dossier } from '../../../documents/dossiers/schemas.ts'
import { starters } from '../../../documents/starters/index.ts'
import type { Api, Query } from '../../api/client.ts'
import { tell } from '../../terminal.ts'
import type { DemoPart } from '../part.ts'
import { loanRoutes } from './routes.ts'
import { INVOICES, inSpanish, LOANS, make, type Sample } from './samples.ts'

/** A lender's three dossiers and two invoices. Their files are made and read once the demo is up. */
export function openLoans(): DemoPart {
  let uploads: Promise<void> | undefined
  return {
    routes: loanRoutes(),
    async seed({ api, stopping }) {
      for (const { id, pipeline, dossierType } of starters(inSpanish ? 'es' : 'en')) {
        await api.send('PUT', ['pipelines', id], { body: pipeline })
        if (dossierType) await api.send('PUT', ['dossier-types', id], { body: dossierType })
      }
      uploads = uploadAll(api, stopping).catch((error: unknown) => {
        if (!stopping.aborted)
          tell(`certeza: The loan files are left out. ${toError(error).message}`)
      })
    },
    close: async () => uploads,
  }
}

async function uploadAll(api: Api, stopping: AbortSignal): Promise<void> {
  async function upload(sample: Sample, query: Query): Promise<void> {
    const form = new FormData()
    form.append('file', new Blob([new Uint8Array(await make(sample))]), sample.name)
    const encoded = new Response(form)
    const type = encoded.headers.get('content-type') as string
    const bytes = Buffer.from(await encoded.arrayBuffer())
    stopping.throwIfAborted()
    await api.send('POST', ['documents'], {
      query,
      upload: { type, open: () => Readable.from([bytes]) },
    })
  }

  for (const sample of INVOICES) await upload(sample, { pipeline: 'invoices' })
  for (const { id, name, files } of LOANS) {
    await api.send('PUT', ['dossiers', id], { body: { type: 'mx-loan', name } })
    for (const sample of files) await upload(sample, { pipeline: 'mx-loan', dossier: id })
  }
  for (const { id, request } of LOANS) {
    if (!request) continue
    // A document that is still being read would fulfil the request as it is filed.
    while (await isReading(api, id)) await sleep(250, undefined, { signal: stopping })
    await api.post(['dossiers', id, 'requests'], request)
  }
}

async function isReading(api: Api, dossier: string): Promise<boolean> {
  const { pending } = await api.get<Dossier>(['dossiers', dossier])
  return pending.some(({ status }) => status === 'queued' || status === 'processing')
}
