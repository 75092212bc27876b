import { Registry } from 'prom-client'
import { type Caller, READERS } from '../access/roles.ts'
import { Problem } from '../http/problem.ts'
import type { Module } from '../module.ts'
import { rootRoute } from '../route.ts'
import { registryOf } from './gauges.ts'
import { takeReadings } from './readings.ts'
import { requestMetrics } from './requests.ts'

const getMetrics = rootRoute({
  id: 'getMetrics',
  method: 'get',
  path: '/metrics',
  summary: 'Read metrics in the Prometheus text format',
  description:
    "A tenant's key gives that tenant's, and must not be an ingest key. The installation's admin " +
    "key gives the sums of all tenants, and this process's requests.",
  needsKey: true,
  response: 'text/plain',
  async handle({ host, caller }) {
    const { role, tenant } = caller as Caller
    if (!READERS.includes(role)) {
      throw new Problem('forbidden', `This key's role is ${role}. Use a viewer's key.`)
    }
    const stored = registryOf(await takeReadings(host.database, tenant ?? undefined))
    const all = tenant === null ? Registry.merge([stored, requestMetrics(host).registry]) : stored
    return new Response(await all.metrics(), { headers: { 'content-type': all.contentType } })
  },
})

/** What an operator watches: the metrics, and the engine's notices in the log. */
export const metricsModule: Module = {
  name: 'metrics',
  routes: [getMetrics],
  open({ database, log }) {
    // They go on after the server closes, while the engine's workers drain.
    database.notices.on(({ level, message, facts }) => log[level](facts, message))
    return {}
  },
}
