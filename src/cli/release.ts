import { createRequire } from 'node:module'

export const release: { version: string; description: string; exports: Record<string, unknown> } =
  createRequire(import.meta.url)('../../package.json')
