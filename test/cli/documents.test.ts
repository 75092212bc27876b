import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { catalogueEntry } from 'certeza/documents'
import { describe, expect, it } from 'vitest'
import { lockedPdf, textPdf } from '../documents/files.ts'
import { backOffice, invoice, letter } from '../documents/support.ts'
import { gate, onPostgres, postgresUrl, temporaryFolder } from '../support/engine.ts'
import { ADMIN_KEY } from '../support/server.ts'
import { certeza, fails, serving, succeeds } from './command.ts'

const SOON = { timeout: 100_000 }
const pdf = await textPdf([invoice()])

function saved(files) {
  const folder = temporaryFolder()
  return Object.entries(files).map(([name, bytes]) => {
    if (bytes) writeFileSync(join(folder, name), bytes)
    return join(folder, name)
  })
}

async function office(options?) {
  const opened = await backOffice(options)
  const env = { CERTEZA_URL: opened.url, CERTEZA_KEY: ADMIN_KEY, CERTEZA_TENANT: 'acme' }
  const text = async (...args) => (await succeeds(['documents', ...args], env)).stdout
  return { ...opened, env, text }
}

describe('certeza documents', () => {
  it('reads every good file, says what is wrong with each bad one, and exits with 1', async () => {
    const { env, api } = await office()
    const paths = saved({
      'empty.pdf': Buffer.alloc(0),
      'absent.pdf': null,
      'notes.pdf': Buffer.alloc(30_000_000, 'a'),
      'locked.pdf': await lockedPdf(),
      'año "1".pdf': pdf,
    })
    const args = ['documents', 'add', temporaryFolder(), ...paths, '--pipeline', 'invoices']
    const { code, stdout, stderr } = await certeza(args, env).ended
    expect(code).toBe(1)
    expect(stderr).toMatch(
      /is a folder.*empty\.pdf" is empty.*does not exist.*no type that can be read/s,
    )
    expect(stdout).toMatch(/locked\.pdf: failed\. .*password/)
    const [good] = (await api.ok('GET', '/documents?status=completed')).items
    expect(good.name).toBe('año "1".pdf')
    expect(stdout).toContain(`${good.id}  ${paths[4]}: completed, 1 page, invoice\n`)
  })

  it('tells of the upload, the place in line and the page, in plain lines', async () => {
    const { pass, open } = gate()
    const run = () => pass().then(() => ({ words: [] }))
    const { env, engine, upload } = await office({
      work: false,
      entries: [catalogueEntry({ name: 'slow', gives: 'text', run })],
      pipeline: { steps: [{ use: 'slow' }] },
    })
    await upload(pdf)
    const [path] = saved({ 'two.pdf': await textPdf([invoice(), letter()]) })
    const { output, ended } = certeza(['documents', 'add', path, '--pipeline', 'invoices'], env)
    const told = ['uploading', 'number 2 in line'].map((state) => `${path}: ${state}\n`).join('')
    await expect.poll(() => output.stderr, SOON).toBe(told)
    await engine.work()
    await expect.poll(() => output.stderr, SOON).toContain(`${path}: page 1 of 2\n`)
    open()
    expect(await ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/: completed, 2 pages\n$/),
    })
    expect(output.stderr).not.toMatch(/[^\n\P{Cc}]/u)
  })

  it('names the paid call in doubt that holds a document', async () => {
    const run = () => Promise.reject(new Error('The answer was lost'))
    const { text, upload, get } = await office({
      entries: [catalogueEntry({ name: 'appraise', gives: 'data', paid: true, run })],
      pipeline: { steps: [{ use: 'read-text' }, { use: 'appraise' }] },
    })
    const { id } = await upload(pdf, { pipeline: 'invoices' })
    await expect.poll(async () => (await get(id)).effectId, SOON).not.toBeNull()
    expect(await text('show', id)).toContain(`certeza effects show ${(await get(id)).effectId}`)
  })

  it('makes one document of several files, once, and then lists, shows and prints it', async () => {
    const { text, ended } = await office()
    const paths = saved({ 'front.pdf': pdf, 'back.pdf': await textPdf([letter('José')]) })
    const flags = [
      '--together',
      '--no-wait',
      '--json',
      '--pipeline',
      'invoices',
      '--idempotency-key',
      'k',
    ]
    const printed = await text('add', ...paths, ...flags)
    const { items } = JSON.parse(printed)
    expect(items).toMatchObject([{ files: paths, document: { status: 'queued' }, error: null }])
    expect(await text('add', ...paths, ...flags)).toBe(printed)
    const { id } = await ended(items[0].document.id)
    const [listed, shown, read] = await Promise.all([
      text('list'),
      text('show', id),
      text('text', id),
    ])
    expect(listed).toMatch(new RegExp(`^ID .*\n${id} +completed .* invoice, letter +front.pdf\n$`))
    expect(shown).toMatch(
      /Files +front.pdf, back.pdf\n.*Section 1, page 1: invoice.*total +1234.50 MXN/s,
    )
    expect(read).toBe(`${invoice().join('\n')}\n\fCARTA\nNombre: José\n`)
  })

  it('stops at once at a fault that every file would meet', async () => {
    const { env } = await office({ work: false })
    const paths = saved({ 'a.pdf': pdf, 'b.pdf': pdf })
    const stderr = await fails(['documents', 'add', ...paths, '--pipeline', 'none'], env)
    expect(stderr.match(/There is no pipeline "none"/g)).toHaveLength(1)
    expect(stderr).not.toContain('b.pdf')
  })

  it('names a setting of OCR that is not a number', async () => {
    expect(await fails(['serve', '--port', '0'], { CERTEZA_OCR_SLOTS: '0' })).toMatch(
      /CERTEZA_OCR_SLOTS is "0"\. Give a whole number/,
    )
  })
})

onPostgres('certeza serve with documents', (stage) => {
  it("runs a file's own entries, and carries its documents through export and import", async () => {
    const [entries, file, dump] = saved({
      'entries.mjs': `import { catalogueEntry } from 'certeza/documents'
        export const lines = catalogueEntry({ name: 'lines', gives: 'data', run: ({ pages }) => pages[0].text.split('\\n').length })`,
      'a.pdf': pdf,
      'all.certeza': null,
    })
    const place = () => [
      '--database',
      postgresUrl,
      '--schema',
      stage().schema,
      '--blobs',
      temporaryFolder(),
    ]
    const [here, there] = [place(), place()]
    const settings = { CERTEZA_ADMIN_KEY: ADMIN_KEY, CERTEZA_OCR_PROCESSES: '1' }
    const source = await serving([...here, '--workflows', entries], settings)
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' }
    const body = JSON.stringify({ steps: [{ use: 'read-text' }, { use: 'lines' }] })
    await fetch(`${source.url}/v1/tenants/default/pipelines/own`, { method: 'PUT', headers, body })
    const args = ['documents', 'add', file, '--pipeline', 'own', '--json', '--url', source.url]
    const [{ document }] = JSON.parse((await succeeds(args, settings)).stdout).items
    expect(document.sections[0].data).toEqual({ lines: 4 })
    source.child.kill('SIGTERM')
    expect((await source.ended).code).toBe(0)

    await succeeds(['export', dump, ...here])
    await succeeds(['import', dump, ...there])
    const target = await serving(there, settings)
    expect(await target.api(`/documents/${document.id}`)).toEqual(document)
    const original = await fetch(
      `${target.url}/v1/tenants/default/documents/${document.id}/files/1`,
      { headers },
    )
    expect(Buffer.from(await original.arrayBuffer())).toEqual(pdf)
  })
})
