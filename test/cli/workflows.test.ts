import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { temporaryFolder } from '../support/engine.ts'
import { fails, inProject, node } from './command.ts'

function project(files) {
  const folder = join(temporaryFolder(), 'my flows #1')
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return (name) => join(folder, name)
}

/** In a process of its own, since loaders cannot be taken out again. */
async function namesIn(...files) {
  const { stdout, stderr } = await node([
    '--input-type=module',
    '-e',
    `const { loadWorkflows } = await import('${pathToFileURL(inProject('dist/cli/workflows/load.js'))}')
     const { workflows, effects } = await loadWorkflows(process.argv.slice(1))
     console.log(JSON.stringify([workflows, effects].map((all) => all.map(({ name }) => name).sort())))`,
    ...files,
  ]).ended
  expect(stderr).toBe('')
  return JSON.parse(stdout)
}

const TYPESCRIPT = {
  'flows.ts': `import { type Context, workflow } from 'certeza'
    import { httpEffect } from 'certeza/connectors'
    import { Name } from './names.js'
    export * from './more'
    export const a = workflow({ name: Name.A }, async (_: Context) => 1)
    export const call = httpEffect({ name: 'call', url: 'http://127.0.0.1/' })
    export const unrelated = { number: 1, nothing: null, date: new Date() }
    export default [a, workflow({ name: 'b' }, async () => 2)]`,
  'names.ts': `export enum Name { A = 'a' }`,
  'more.ts': `import { workflow } from 'certeza'
    export const all = [workflow({ name: 'c' }, async () => 3)]`,
}

describe('A workflows file', () => {
  it.each([
    ['outside any project', {}],
    ['in an ESM project', { 'package.json': '{ "type": "module" }' }],
    [
      'in a CommonJS project that has another copy of Certeza',
      {
        'package.json': '{ "type": "commonjs" }',
        'node_modules/certeza/index.js': 'throw new Error("the other copy")',
      },
    ],
  ])('is loaded from TypeScript with no build, %s', async (_, files) => {
    const path = project({ ...TYPESCRIPT, ...files })
    expect(await namesIn(path('flows.ts'))).toEqual([['a', 'b', 'c'], ['call']])
  })

  it('may be JavaScript of either kind, and one of several', async () => {
    const path = project({
      'one.cjs': `const { workflow, effect } = require('certeza')
        module.exports = { workflows: [workflow({ name: 'a' }, async () => 1)], effects: [effect({ name: 'e', send() {} })] }`,
      'two.mjs': `import { workflow } from 'certeza'
        export default workflow({ name: await 'b' }, async () => 1)`,
    })
    expect(await namesIn(path('one.cjs'), path('two.mjs'), path('two.mjs'))).toEqual([
      ['a', 'b'],
      ['e'],
    ])
  })

  it.each([
    ['is missing', undefined, /flows.ts does not exist/],
    ['has a syntax error', 'export const a = 1\nexport const = 2', /flows.ts:2:13/],
    [
      'throws',
      '\n\nthrow new Error("STRIPE_KEY is not set")',
      /STRIPE_KEY is not set\n.*flows.ts:3/,
    ],
    ['imports what is not installed', 'import "not-installed"', /Cannot find .*not-installed/],
    ['awaits outside an ES module', 'export default await 1', /Name the file .mts/],
    ['exports nothing of use', 'export const a = 1', /exports no workflow and no effect/],
  ])('that %s is refused before any database is made', async (_, text, fault) => {
    const path = project(text ? { 'flows.ts': text } : {})
    const args = ['serve', '--workflows', path('flows.ts'), '--database', path('data')]
    expect(await fails(args)).toMatch(fault)
    expect(existsSync(path('data'))).toBe(false)
  })
})
