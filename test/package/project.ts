import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, beforeAll } from 'vitest'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export function node(args, cwd) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, timeout: 100_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    )
  })
}

/** A user's strict TypeScript project outside the checkout, which depends on the built package. */
export function userProject() {
  const project = {
    folder: '',
    write: (file, content) => writeFileSync(join(project.folder, file), content),
    copy: (path) => cpSync(join(root, path), join(project.folder, path), { recursive: true }),
    typeCheck: async () =>
      (await node([join(root, 'node_modules/typescript/bin/tsc')], project.folder)).stdout,
  }
  beforeAll(() => {
    project.folder = mkdtempSync(join(tmpdir(), 'certeza-user-'))
    const modules = join(project.folder, 'node_modules')
    mkdirSync(modules)
    symlinkSync(root, join(modules, 'certeza'), 'junction')
    for (const name of ['@types', 'pg', 'tsx', 'zod']) {
      symlinkSync(join(root, 'node_modules', name), join(modules, name), 'junction')
    }
    project.write('package.json', '{ "type": "module" }')
    const compilerOptions = {
      module: 'nodenext',
      target: 'es2023',
      types: ['node'],
      strict: true,
      exactOptionalPropertyTypes: true,
      noEmit: true,
      allowImportingTsExtensions: true,
    }
    project.write('tsconfig.json', JSON.stringify({ compilerOptions }))
  })
  afterAll(() => rmSync(project.folder, { recursive: true }))
  return project
}
