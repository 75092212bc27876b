import type { RequestListener } from 'node:http'
import { type Duration, toTimerMs } from '../core/duration.ts'
import { checkWorkOptions } from '../engine/worker/worker.ts'
import { createEngine, type Engine, type EngineOptions, type Worker } from '../index.ts'
import { Problem } from '../server/http/problem.ts'
import { createServer, type Logger, type Server, type ServerOptions } from '../server/index.ts'
import { loggable } from '../server/log.ts'
import { type Address, Listener, refuse } from './listener.ts'

export interface ServiceOptions {
  engine: Omit<EngineOptions, 'onError'>
  server: Omit<ServerOptions, 'engine' | 'logger'>
  /** Without it, this process executes nothing. */
  work?: Parameters<Engine['work']>[0]
  /** Without it, no port is opened. With `probesOnly`, the port has no API and no console. */
  listen?: Address & { probesOnly?: boolean }
  /** How long `close` waits for steps and requests in flight. Default 30s. */
  drainTimeout?: Duration
  log: Logger
}

export interface Service {
  engine: Engine
  server: Server
  /** Where this machine reaches its port. */
  url: string | undefined
  /** Takes nothing new, lets what is in flight finish, and hands the runs back. */
  close(): Promise<void>
}

const PROBES = /^\/(healthz|readyz|metrics)(\?|$)/

/** An engine, the server with its modules, a port and a worker, as one thing to start and to stop. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const { listen, work, log } = options
  const timeout = toTimerMs('The drain timeout', options.drainTimeout ?? '30s', 0)
  let listener: Listener | undefined
  let engine: Engine | undefined
  let server: Server | undefined
  let worker: Worker | undefined

  async function close(): Promise<void> {
    // Together: the port waits for the event streams that the server ends.
    await Promise.all([listener?.close(timeout), worker?.stop({ timeout }), server?.close()])
    await engine?.close()
  }

  try {
    // Whatever may be refused comes before the server, whose first start makes the admin key.
    listener = listen && (await Listener.open(listen))
    engine = await createEngine({ ...options.engine, onError: (error) => report(log, error) })
    if (work) checkWorkOptions(work)
    server = await createServer({ ...options.server, engine, logger: log })
    worker = work && (await engine.work(work))
    if (listener) listener.handler = listen?.probesOnly ? probesOf(server) : server.listener
    return { engine, server, url: listener?.url, close }
  } catch (error) {
    await close()
    throw error
  }
}

function probesOf(server: Server): RequestListener {
  return (request, response) => {
    if (PROBES.test(request.url ?? '')) return server.listener(request, response)
    refuse(response, new Problem('not_found', 'A worker has only /healthz, /readyz and /metrics.'))
  }
}

function report(log: Logger, error: Error): void {
  log.error({ error: loggable(error) }, 'background work failed')
}
