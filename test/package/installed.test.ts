import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { apiAt, node as start } from '../cli/command.ts'
import { textPdf } from '../documents/files.ts'
import { expectText, inBrowser, openConsole } from '../support/browser.ts'
import { describeIf } from '../support/engine.ts'
import { ADMIN_KEY } from '../support/server.ts'
import { ENTRY_POINTS, freshClone, PROGRAM, projectWith, run, shellWith } from './install.ts'
import { root } from './project.ts'

// A second Node installs from git and runs that demo. Users' programs run on both.
const lts = process.env.CERTEZA_TEST_LTS_NODE ?? process.execPath
const NODES = [...new Set([process.execPath, lts])]
const INSTALLED_BY = { 'npm pack': process.execPath, 'a git URL': lts }
const WAYS = Object.keys(INSTALLED_BY)
const SLOW = { timeout: 900_000 }
const PATIENT = { timeout: 400_000, interval: 500 }
const headers = { authorization: `Bearer ${ADMIN_KEY}` }

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('node_modules'))
    .sort()

/** The installed command, started as a shell would, once it is serving. */
async function serving({ folder }, node, args) {
  const env = { PATH: shellWith(node).PATH, CERTEZA_ADMIN_KEY: ADMIN_KEY }
  const command = start([...args, '--port', '0'], env, join(folder, 'node_modules/.bin/certeza'))
  await command.printed('/sign-in#')
  const [, url, link] = command.output.stdout.match(/(http:\S+)(\/sign-in#\S+)/)
  const stop = () => command.child.kill('SIGTERM') && command.ended
  return { url, link, stop, api: apiAt(url, ADMIN_KEY) }
}

async function expectRunsTypeScript({ api }) {
  const { id } = await api('/runs', { workflow: 'hello', input: { name: 'Quito' } })
  await expect.poll(() => api(`/runs/${id}`)).toMatchObject({ output: 'Hello, Quito' })
}

const needs = 'CERTEZA_TEST_INSTALL=1, git and the npm registry'
describeIf(process.env.CERTEZA_TEST_INSTALL, needs, 'The installed package', () => {
  const projects = {}
  let folder
  let clone
  let tarball
  let serve

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'certeza-installed-'))
    clone = await freshClone(join(folder, 'clone'))
    mkdirSync(join(clone, 'dist'))
    writeFileSync(join(clone, 'dist/source-since-deleted.js'), '')
    tarball = join(clone, (await run(clone, ['npm', 'pack', '--silent'])).stdout.trim())
    // Many users allow no install scripts, so nothing may depend on one.
    projects['npm pack'] = await projectWith(join(folder, 'packed'), [tarball, '--ignore-scripts'])
    const url = `git+${pathToFileURL(clone)}`
    projects['a git URL'] = await projectWith(join(folder, 'git'), [url], lts)
    const workflows = join(clone, 'deploy/workflows/index.ts')
    serve = ['serve', '--workflows', workflows, '--log-level', 'warn']
  }, 3_000_000)
  afterAll(() => rmSync(folder, { recursive: true }))

  it('holds the built sources, the console, the docs and the examples, and no more', () => {
    const [packed, fromGit] = WAYS.map((way) =>
      filesIn(join(projects[way].folder, 'node_modules/certeza')),
    )
    const built = filesIn(join(clone, 'src'))
      .filter((path) => /(?<!\.d)\.ts$/.test(path))
      .map((path) => `dist/${path.slice(0, -3)}`)
      .flatMap((path) => [`${path}.js`, ...(path.startsWith('dist/cli/') ? [] : [`${path}.d.ts`])])
    expect(packed.filter((path) => !/^(docs|examples|dist\/console)\//.test(path))).toEqual(
      ['LICENSE', 'README.md', 'package.json', ...built].sort(),
    )
    expect(packed).toEqual(
      expect.arrayContaining(['dist/console/licenses.md', 'docs/cli.md', 'examples/order/main.ts']),
    )
    expect(fromGit).toEqual(packed)
    expect(statSync(tarball).size).toBeLessThan(4_000_000)
  })

  describe.each(WAYS)('from %s', (way) => {
    it('brings nothing that is deprecated or needs another Node', () => {
      expect(projects[way].warnings).not.toMatch(/deprecated|EBADENGINE/)
    })

    it('gives ESM and CommonJS projects every entry point, with types', SLOW, async () => {
      const { folder } = projects[way]
      for (const file of ['app.mts', 'app.cts']) writeFileSync(join(folder, file), PROGRAM)
      const tsc = ['node', join(root, 'node_modules/typescript/bin/tsc'), '--strict']
      await run(folder, [...tsc, '--module', 'nodenext', 'app.mts', 'app.cts'])
      const bundled = ['--module', 'esnext', '--moduleResolution', 'bundler', '--noEmit']
      await run(folder, [...tsc, ...bundled, 'app.mts'])

      const stdout = `{"result":42,"console":200,"loaded":${ENTRY_POINTS.length}}\n`
      for (const node of NODES) {
        for (const file of ['app.mjs', 'app.cjs']) {
          expect(await run(folder, [node, file])).toEqual({ stdout, stderr: '' })
        }
      }
    })

    inBrowser('certeza demo', () => {
      it('has its console, sends mail and reads a scan', SLOW, async () => {
        const { url, link, api, stop } = await serving(projects[way], INSTALLED_BY[way], ['demo'])
        const page = await openConsole({ url }, link, { key: null })
        await page.getByRole('link', { name: 'Mailbox' }).click()
        await expectText(page.getByRole('table'), /@mail\.example/)
        await page.close()

        const scan = async () =>
          (await api('/documents')).items.find(({ name }) => name.endsWith('-scan.pdf'))
        await expect.poll(scan, PATIENT).toMatchObject({ status: 'completed' })
        const text = `${url}/v1/tenants/default/documents/${(await scan()).id}/text`
        expect(await (await fetch(text, { headers })).text()).toMatch(/Muestra/i)
        expect(await stop()).toMatchObject({ code: 0, stderr: '' })
      })
    })
  })

  it.each(NODES)('serves TypeScript workflows with no warning, on %s', SLOW, async (node) => {
    const server = await serving(projects['npm pack'], node, serve)
    await expectRunsTypeScript(server)
    expect(await server.stop()).toMatchObject({ code: 0, stderr: '' })
  })

  it('with --omit=optional lacks only documents, and says what to install', SLOW, async () => {
    const project = await projectWith(join(folder, 'lean'), [tarball, '--omit=optional'])
    const server = await serving(project, process.execPath, serve)
    await expectRunsTypeScript(server)

    const body = new FormData()
    body.append('file', new Blob([await textPdf([['An invoice']])]), 'invoice.pdf')
    await fetch(`${server.url}/v1/tenants/default/documents`, { method: 'POST', headers, body })
    const document = async () => (await server.api('/documents')).items[0]
    await expect.poll(document, PATIENT).toMatchObject({ status: 'failed' })
    expect(JSON.stringify(await server.api(`/documents/${(await document()).id}`))).toContain(
      'npm install --include=optional',
    )
    expect((await server.stop()).code).toBe(0)
  })
})
