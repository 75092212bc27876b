import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Option } from 'commander'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { allMigrations, modules } from '../../src/cli/modules.ts'
import { createProgram } from '../../src/cli/program.ts'
import { publicDocument } from '../../src/server/openapi.ts'
import { routesOf } from '../../src/server/routes/index.ts'
import { PGLITE_VERSION } from '../../src/store/embedded/installed.ts'
import { temporaryFolder } from '../support/engine.ts'
import { compare, withLines } from './facts.ts'
import { fileOf, LISTS, readList, root } from './lists.ts'
import { commandFacts } from './read/commands.ts'
import { exportFacts } from './read/exports.ts'
import { routeFacts } from './read/routes.ts'
import { embeddedFacts, migrationFacts } from './read/storage.ts'

describe('What is public', () => {
  it.each(Object.keys(LISTS))('is as its list has it: %s', async (name) => {
    const { broken, unlisted } = compare(readList(name), await LISTS[name]())
    const promised = `${fileOf(name)} promises these, so undo the change. See docs/compatibility.md`
    expect(broken, promised).toEqual([])
    const added = `These are public and not in ${fileOf(name)}. Hide them, or promise them for good with "npm run surface"`
    expect(unlisted, added).toEqual([])
  })

  it('has the PGlite that was tested, wherever it is installed', () => {
    const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
    expect(dependencies['@electric-sql/pglite']).toBe(PGLITE_VERSION)
  })
})

/** What the check says of `after`, once `before` has been listed. */
const judge = (before, after) => compare(withLines('', compare('', before).unlisted), after)

describe('The check', () => {
  function exportsOf(declarations) {
    const folder = temporaryFolder()
    const exports = { '.': { types: './dist/index.d.ts' } }
    mkdirSync(join(folder, 'dist'))
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'shop', exports }))
    writeFileSync(join(folder, 'dist/index.d.ts'), declarations)
    return exportFacts(folder)
  }

  it('refuses a lost export or member, a narrower option and a newly required one', () => {
    const before = exportsOf(`
      export interface Order { id: string; total: number; status: 'open' }
      export declare function place(options: { sku: string | number; note?: string }): Promise<Order>
      export declare function cancel(): void`)
    const after = exportsOf(`
      export interface Order { id: string | null; status: 'open' | 'held'; at: Date }
      export declare function place(options: { sku: string; note: string; by: string; gift?: true }, key: string): Promise<Order>`)
    const { broken, unlisted } = judge(before, after)
    expect(broken.sort()).toEqual([
      'gives Order.id may now be null',
      'gives Order.total is gone',
      'gives cancel() is gone',
      'has shop cancel is gone',
      'takes place(1).by is new and required',
      'takes place(1).note is now required',
      'takes place(1).sku is no longer number',
      'takes place(2) is new and required',
    ])
    expect(unlisted).toEqual(
      expect.arrayContaining([
        'gives Order.at: Date',
        'gives Order.status: "held" | "open"',
        'takes place(1).gift: true | absent',
      ]),
    )
  })

  const routes = routesOf(modules({}))
  const factsOf = (all) => routeFacts(publicDocument(all))
  const changing = (id, change) =>
    factsOf(routes.map((route) => (route.id === id ? { ...route, ...change(route) } : route)))
  const withBody = (fields) => changing('pauseRun', ({ body }) => ({ body: body.extend(fields) }))

  it.each([
    ['has POST ~/runs/{id}/pause is gone', () => changing('pauseRun', () => ({ internal: true }))],
    [
      'has GET ~/runs roles is no longer viewer',
      () => changing('listRuns', () => ({ roles: ['operator', 'admin'] })),
    ],
    [
      'takes GET ~/runs query.status is gone',
      () => changing('listRuns', ({ query }) => ({ query: query.omit({ status: true }) })),
    ],
    [
      'gives GET /healthz 200.status is gone',
      () => changing('getHealth', () => ({ response: z.object({}) })),
    ],
    [
      'takes POST ~/runs/{id}/pause body.note is now required',
      () => withBody({ note: z.string() }),
    ],
    [
      'takes POST ~/runs/{id}/pause body.reason is new and required',
      () => withBody({ reason: z.string() }),
    ],
  ])('refuses that %s', (message, after) => {
    expect(judge(factsOf(routes), after()).broken).toContain(message)
  })

  it('lets a new optional field be listed, whatever it requires inside, and keeps every line', () => {
    const list = withLines('', compare('', factsOf(routes)).unlisted)
    const after = withBody({ until: z.object({ day: z.string() }).optional() })
    const { broken, unlisted } = compare(list, after)
    expect([broken, unlisted.toSorted()]).toEqual([
      [],
      [
        'takes POST ~/runs/{id}/pause body.until.day: string',
        'takes POST ~/runs/{id}/pause body.until: object | absent',
      ],
    ])
    const grown = withLines(list, unlisted)
    expect(compare(grown, after)).toEqual({ broken: [], unlisted: [] })
    expect(grown.split('\n').filter((line) => !unlisted.includes(line))).toEqual(list.split('\n'))
  })

  it('refuses a lost flag and a newly required one', () => {
    const program = createProgram()
    const serve = program.commands.find((command) => command.name() === 'serve')
    serve.options = serve.options.filter(({ long }) => long !== '--lease')
    serve.addOption(new Option('--region <name>').makeOptionMandatory())
    expect(judge(commandFacts(createProgram()), commandFacts(program)).broken).toEqual([
      'takes certeza serve --lease is gone',
      'has certeza serve --lease variable is gone',
      'takes certeza serve --region is new and required',
    ])
  })

  it('refuses an edited migration and another line of PGlite, but not a further migration', () => {
    const [engine] = allMigrations()
    const having = (...steps) =>
      judge(migrationFacts([engine]), migrationFacts([{ ...engine, steps }])).broken
    expect(having(...engine.steps.with(0, `${engine.steps[0]} `))).toEqual([
      expect.stringMatching(/^has migration engine 1 is no longer/),
    ])
    expect(having(...engine.steps, 'SELECT 1')).toEqual([])
    expect(judge(embeddedFacts('0.6.4'), embeddedFacts('0.7.0')).broken).toEqual([
      'has embedded folder of PGlite is no longer 0.6',
    ])
    expect(judge(embeddedFacts('0.6.4'), embeddedFacts('0.6.9')).broken).toEqual([])
  })
})
