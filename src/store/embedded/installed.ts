import { readFileSync } from 'node:fs'

// Node's types leave this global out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object }

// PGlite exports neither its package.json nor its WebAssembly, so they are found from its entry.
const read = (path: string): Buffer =>
  readFileSync(new URL(path, import.meta.resolve('@electric-sql/pglite')))

export const PGLITE_VERSION: string = JSON.parse(read('../package.json').toString()).version

/** PGlite changes its files between minor versions. */
export function canOpen(writtenBy: string): boolean {
  const line = (version: string): string => version.split('.', 2).join('.')
  return line(writtenBy) === line(PGLITE_VERSION)
}

export function compilePostgres(): object {
  return new WebAssembly.Module(read('pglite.wasm'))
}
