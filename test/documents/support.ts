import { documents } from 'certeza/documents'
import { expect } from 'vitest'
import { embeddedStage, postgresStage, postgresUrl, temporaryFolder } from '../support/engine.ts'
import { serve } from '../support/server.ts'

const SOON = { timeout: 120_000, interval: 100 }

export const INVOICES = {
  locale: 'es-MX',
  types: [
    {
      id: 'invoice',
      keywords: ['factura'],
      fields: [
        { id: 'number', type: 'text', labels: ['Folio'], required: true },
        { id: 'date', type: 'date', labels: ['Fecha'] },
        { id: 'total', type: 'money', labels: ['Total'] },
      ],
    },
    { id: 'letter', keywords: ['carta'], fields: [{ id: 'name', labels: ['Nombre'] }] },
  ],
}

/** A page's lines, for the makers in files.ts. */
export const invoice = (number = 'A-1001', ...more) => [
  ...['FACTURA', `Folio: ${number}`, 'Fecha: 01/03/2027', 'Total: $1,234.50'],
  ...more,
]
export const letter = (name = 'Ana Ruiz', ...more) => ['CARTA', `Nombre: ${name}`, ...more]

/** Several files are one document. Each is bytes, or `{ bytes, name }`. */
export function formOf(files, fields = {}) {
  const form = new FormData()
  for (const [name, value] of Object.entries(fields)) form.append(name, value)
  for (const file of [files].flat()) {
    form.append('file', new Blob([file.bytes ?? file]), file.name ?? 'sample.pdf')
  }
  return form
}

/** What a back office does through the API. */
export function officeOf(api) {
  async function post(path, form, headers = {}) {
    const encoded = new Response(form)
    const type = { 'content-type': encoded.headers.get('content-type') }
    return api.send('POST', path, new Uint8Array(await encoded.arrayBuffer()), {
      ...type,
      ...headers,
    })
  }
  const get = (id) => api.ok('GET', `/documents/${id}`)
  async function upload(files, query = {}) {
    const reply = await post(`/documents?${new URLSearchParams(query)}`, formOf(await files))
    if (reply.status !== 202) throw new Error(`${reply.status} ${JSON.stringify(reply.body)}`)
    return reply.body
  }
  /** The document, once it is no longer in flight. */
  async function ended(id) {
    await expect.poll(async () => (await get(id)).status, SOON).not.toMatch(/queued|processing/)
    return get(id)
  }
  return {
    ...{ post, get, upload, ended },
    read: async (files, query = { pipeline: 'invoices' }) => ended((await upload(files, query)).id),
  }
}

/** A server with the module, a worker and the pipeline `invoices`. `options` are those of `documents()`. */
export async function backOffice({ stage, pipeline = INVOICES, work = true, ...options } = {}) {
  stage ??= postgresUrl ? postgresStage() : embeddedStage()
  const blobs = temporaryFolder()
  const engine = await stage.open({ blobs })
  const served = await serve(engine, { modules: [documents(options)] })
  await served.api.ok('PUT', '/pipelines/invoices', pipeline)
  const worker = work ? await engine.work() : undefined
  return { ...served, ...officeOf(served.api), engine, worker, stage, blobs }
}
