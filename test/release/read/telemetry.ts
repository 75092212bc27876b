// What a running service tells other systems.
import { TEST_EVENT } from '../../../src/server/events/deliver.ts'
import { registryOf } from '../../../src/server/metrics/gauges.ts'
import { requestMetrics } from '../../../src/server/metrics/requests.ts'
import type { Module } from '../../../src/server/module.ts'
import { type Fact, ordered } from '../facts.ts'

export function eventFacts(modules: Module[]): Fact[] {
  const types = [TEST_EVENT, ...modules.flatMap(({ events = [] }) => events)]
  return types.map((type) => ({ key: `has event ${type}`, forms: [] }))
}

export function metricFacts(): Fact[] {
  // A metric shows its labels only once it has a reading.
  const ones = new Proxy({}, { get: () => 1 })
  const rows = { runs: [ones], effects: [ones], needingPerson: [], lines: [ones] }
  const registries = [
    registryOf({ ...rows, openTasks: 1, workers: 1 }),
    requestMetrics({}).registry,
  ]
  return registries
    .flatMap((registry) => registry.getMetricsAsArray())
    .flatMap(({ name, type, labelNames }) => [
      { key: `has metric ${name}`, forms: [type] },
      { key: `has metric ${name} labels`, forms: ordered(labelNames) },
    ])
}
