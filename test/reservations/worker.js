// A worker with the journeys module, for spawnWorker.
import { workflow } from 'certeza'
import { journeys } from 'certeza/journeys'
import { createServer } from 'certeza/server'

// A worker must begin with one. The server adds those of its modules.
export const workflows = [workflow({ name: 'idle' }, () => {})]

export async function main(engine) {
  await createServer({ engine, modules: [journeys()], adminKey: null, allowHosts: ['127.0.0.1'] })
}
