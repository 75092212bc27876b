import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { temporaryFolder } from '../support/engine.ts'
import { node, root, userProject } from './project.ts'

describe('The package', () => {
  const project = userProject()

  it('can be required, and exports only its public names', async () => {
    const list = `console.log(['', '/connectors', '/documents', '/journeys', '/server', '/testing'].map((path) => Object.keys(require('certeza' + path)).join(' ')).join('\\n'))`
    const { stdout } = await node(['--input-type=commonjs', '-e', list], project.folder)
    expect(stdout.trim().split('\n')).toEqual([
      'Cancelled CertezaError EffectInDoubt NoCapacity NotStarted PermanentError Rejected RunEnded StepError capacity createEngine effect workflow',
      'AddressGuard httpEffect smtpEffect stripeEffect twilioEffect verifyTwilioCallback webhookEffect',
      'catalogueEntry documents',
      'journeys',
      'createServer',
      'createTestEngine',
    ])
  })

  /** The URLs of the modules that this code loads. */
  async function loadedBy(code) {
    project.write(
      'spy.js',
      `import { writeSync } from 'node:fs'
       export function load(url, context, next) { writeSync(1, url + '\\n'); return next(url, context) }`,
    )
    project.write(
      'load.js',
      `import { register } from 'node:module'\nregister('./spy.js', import.meta.url)\n${code}`,
    )
    return (await node(['load.js'], project.folder)).stdout
  }

  it('loads neither pg nor the engine until one is created', async () => {
    const loaded = await loadedBy(`await import('certeza')`)
    expect(loaded).toContain('engine/create.js')
    expect(loaded).not.toMatch(
      /node_modules\/pg|engine\/(engine|core)\.js|engine\/(queue|worker)\//,
    )
  })

  it('loads no embedded database, HTTP client, S3 signer, mailer or cron parser until one is used', async () => {
    // createEngine loads the engine before it refuses its options.
    const loaded = await loadedBy(
      `await (await import('certeza')).createEngine({ unknown: 1 }).catch(() => {})
       await import('certeza/connectors')`,
    )
    expect(loaded).toContain('engine/engine.js')
    expect(loaded).not.toMatch(
      /pglite|embedded|undici|aws4fetch|nodemailer|croner|commander|opentelemetry|hono|prom-client|pino/,
    )
  })

  it('loads no library for PDFs, images or OCR with the documents module', async () => {
    const loaded = await loadedBy(
      `await import('certeza/server'); (await import('certeza/documents')).documents()`,
    )
    expect(loaded).toContain('documents/routes/uploads.js')
    expect(loaded).not.toMatch(/node_modules\/(pdfjs-dist|sharp|tesseract|@napi-rs|@cantoo)/)
  })

  it("has server types that compile in a user's project", async () => {
    project.write(
      'server.ts',
      `import { createServer as createHttpServer } from 'node:http'
       import { createEngine } from 'certeza'
       import { createServer, type Logger, type Module, type Server, type ServerOptions } from 'certeza/server'
       import { createTestEngine } from 'certeza/testing'

       const logger: Logger = console
       const modules: Module[] = []
       const options: ServerOptions = { engine: await createEngine({ database: { folder: 'data' } }), modules, logger }
       const server: Server = await createServer(options)
       createHttpServer(server.listener)
       const reply: Response = await server.fetch(new Request('http://localhost/healthz'))
       await createServer({ engine: await createTestEngine({ workflows: [] }), secret: ['new', 'old'], adminKey: null })
       // @ts-expect-error
       await createServer({})
       // @ts-expect-error
       modules[0]?.routes`,
    )
    expect(await project.typeCheck()).toBe('')
  })

  it('infers types from the input schema through to the result', async () => {
    project.write(
      'types.ts',
      `import { createEngine, effect, workflow } from 'certeza'
       import { z } from 'zod'
       type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false
       const is = <Expected>() => <Actual>(_: Actual, ...__: Same<Actual, Expected> extends true ? [] : [never]) => {}

       const ship = effect({ name: 'ship', send: async (order: { count: number }) => ({ id: String(order.count) }) })
       const bare = workflow({ name: 'bare' }, async () => 1)
       const order = workflow({ name: 'order', input: z.object({ count: z.string().transform(Number) }) }, async (ctx, input) => {
         is<{ count: number }>()(input)
         is<Date>()(await ctx.step('a', async () => new Date()))
         const maybe = await ctx.step('b', () => 'text', { optional: true })
         if (maybe.ok) is<string>()(maybe.value)
         const sent = await ctx.effect('c', ship, input, { optional: true })
         if (sent.certainty === 'confirmed') is<{ id: string }>()(sent.value)
         is<'accept' | 'reject' | null>()((await ctx.ask('d', { title: 'Well?', choices: ['accept', 'reject'] })).choice)
         is<number>()(await ctx.child('e', bare))
         // @ts-expect-error
         await ctx.effect('f', ship, { count: 'two' })
         // @ts-expect-error
         await ctx.sleep('g', '2 days')
         return ctx.effect('h', ship, input)
       })
       const engine = await createEngine({ database: { folder: 'data' }, workflows: [order, bare], effects: [ship] })
       const { id } = await engine.start(order, { count: '2' }, { key: 'k' })
       is<{ id: string }>()(await engine.result(id))
       await engine.start(bare)
       // @ts-expect-error
       await engine.start(order, { count: 2 })
       // @ts-expect-error
       await engine.start(order)`,
    )
    expect(await project.typeCheck()).toBe('')
  })
})

describe('The linter', () => {
  it('refuses an import from a higher floor, a cycle and a floating promise', async () => {
    const folder = temporaryFolder()
    cpSync(join(root, 'biome.json'), join(folder, 'biome.json'))
    const files = {
      'src/core/up.ts': `import '../store/a.ts'`,
      'src/store/a.ts': `import './b.ts'`,
      'src/store/b.ts': `import './a.ts'`,
      'src/engine/queue/up.ts': `import '../effects/down.ts'`,
      'src/engine/effects/up.ts': `import '../core.ts'`,
      'src/engine/effects/down.ts': `import '../../core/up.ts'`,
      'src/engine/core.ts': `import '../connectors/floats.ts'`,
      'src/connectors/floats.ts': 'async function work(): Promise<void> {}\nwork()',
    }
    for (const [path, code] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), code)
    }
    const biome = join(root, 'node_modules/@biomejs/biome/bin/biome')
    const { stdout } = await node(
      [biome, 'lint', '--vcs-enabled=false', '--reporter=github', 'src'],
      folder,
    )
    const found = [...stdout.matchAll(/::error title=lint\/\w+\/(\w+),file=.*?src\/([^,]+)/g)]
    expect(found.map(([, rule, file]) => `${file} ${rule}`).toSorted()).toEqual([
      'connectors/floats.ts noFloatingPromises',
      'core/up.ts noRestrictedImports',
      'engine/core.ts noRestrictedImports',
      'engine/effects/up.ts noRestrictedImports',
      'engine/queue/up.ts noRestrictedImports',
      'store/a.ts noImportCycles',
      'store/b.ts noImportCycles',
    ])
  })
})
