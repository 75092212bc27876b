import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { root } from './project.ts'

export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

// What `npm test` adds to the environment would lend the checkout's tools to a user's project.
const OURS = /^(CERTEZA_|VITEST|NODE_ENV$|INIT_CWD$|npm_(?!config_)|npm_config_local_prefix$)/

/** A user's shell, with this Node first on its PATH. */
export const shellWith = (node) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name))),
  PATH: [dirname(node), ...process.env.PATH.split(delimiter)]
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
})

/** Runs a program that must succeed. */
export function run(cwd, [program, ...args], node = process.execPath) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env: shellWith(node) }, (error, stdout, stderr) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve({ stdout, stderr }),
    )
  })
}

/** A repository of the checkout as it is now, with nothing installed or built. */
export async function freshClone(folder) {
  const filter = (path) => !['.git', 'node_modules', 'dist'].includes(basename(path))
  cpSync(root, folder, { recursive: true, filter })
  const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@certeza.example']
  await run(folder, [...git, 'init', '-q'])
  await run(folder, [...git, 'add', '.'])
  await run(folder, [...git, 'commit', '-qm', 'The checkout', '--no-gpg-sign', '--no-verify'])
  return folder
}

/** A new project, after `npm install ...args`. */
export async function projectWith(folder, args, node?) {
  mkdirSync(folder)
  writeFileSync(join(folder, 'package.json'), '{ "private": true }')
  const flags = ['--no-audit', '--no-fund', '--prefer-offline']
  const { stderr } = await run(folder, ['npm', 'install', ...flags, ...args], node)
  return { folder, warnings: stderr }
}

export const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => `certeza${path.slice(1)}`)

/** Imports every entry point, and runs a workflow on the embedded database with every module. */
export const PROGRAM = `
${ENTRY_POINTS.map((name, index) => `import * as entry${index} from '${name}'`).join('\n')}
import { createEngine, workflow } from 'certeza'
import { documents } from 'certeza/documents'
import { journeys } from 'certeza/journeys'
import { createServer } from 'certeza/server'

const double = workflow({ name: 'double' }, (ctx, n: number) => ctx.step('double', () => n * 2))

async function main() {
  const engine = await createEngine({ database: { folder: 'data' }, workflows: [double] })
  const server = await createServer({ engine, modules: [journeys(), documents()] })
  await engine.work()
  const { id } = await engine.start(double, 21)
  const page = await server.fetch(new Request('http://localhost/', { headers: { accept: 'text/html' } }))
  const entries = [${ENTRY_POINTS.map((_, index) => `entry${index}`)}]
  const loaded = entries.filter((entry) => Object.keys(entry).length > 0).length
  console.log(JSON.stringify({ result: await engine.result(id), console: page.status, loaded }))
  await server.close()
  await engine.close()
  // @ts-expect-error Were the types missing, this would pass.
  return () => engine.start(double, 'twenty-one')
}
void main()
`
