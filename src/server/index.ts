export type { Logger } from './log.ts'
export type { Module } from './module.ts'
export { createServer, type Server, type ServerOptions } from './server.ts'
