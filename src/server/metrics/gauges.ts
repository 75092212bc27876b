import { Gauge, Registry } from 'prom-client'
import { family } from './family.ts'
import type { Readings } from './readings.ts'

const seconds = (ms: number | null): number => (ms ?? 0) / 1000

/** The readings as metrics. No label holds a tenant, since there may be any number of them. */
export function registryOf(readings: Readings): Registry {
  const registry = new Registry()
  addRuns(registry, readings)
  addEffects(registry, readings)
  const add = family(registry, 'capacity', readings.lines, ({ name }) => name)
  add('capacity_slots', "A capacity's limit", (line) => line.slots)
  add('capacity_in_use', 'Slots taken', (line) => line.inUse)
  add('capacity_waiting', "The length of a capacity's line", (line) => line.waiting)
  const single = (name: string, help: string): Gauge =>
    new Gauge({ name: `certeza_${name}`, help, registers: [registry] })
  single('tasks_open', 'Tasks that wait for a person').set(readings.openTasks)
  single('workers', 'Live workers').set(readings.workers)
  return registry
}

function addRuns(registry: Registry, { runs }: Readings): void {
  const add = family(registry, 'workflow', runs, ({ workflow }) => workflow)
  add('backlog_runs', 'Runs that wait only for a worker', (row) => row.backlog)
  add('backlog_age_seconds', 'How long the oldest has waited', (row) => seconds(row.backlogAgeMs))
  add(
    'runs',
    'Runs that have not ended, apart from the backlog',
    ({ scheduled, running, waiting, paused }) => [
      'status',
      { scheduled, running, waiting, paused },
    ],
  )
  add('runs_without_worker', 'Runs whose version no live worker has', (row) => row.withoutWorker)
  add('runs_started_total', 'Runs started', (row) => row.started)
  add('runs_ended_total', 'Runs ended', ({ completed, failed, cancelled }) => [
    'status',
    { completed, failed, cancelled },
  ])
}

function addEffects(registry: Registry, { effects, needingPerson }: Readings): void {
  const add = family(registry, 'effect', effects, ({ name }) => name)
  const needing = new Map(needingPerson.map(({ name, count }) => [name, count]))
  add('effects_unresolved', 'Being checked, or waiting for a person', (row) => row.unresolved)
  add('effects_needing_person', 'Waiting for a person', (row) => needing.get(row.name) ?? 0)
  add('effects_unresolved_age_seconds', 'The age of the oldest doubt', (row) =>
    seconds(row.oldestUnresolvedMs),
  )
  add('effects_confirmed_total', 'Effects known to have happened', (row) => row.confirmed)
  add('effect_duplicates_total', 'Duplicates that the evidence shows', (row) => row.duplicates)
  add(
    'effect_possible_duplicates_total',
    'Sends under repeatInDoubt, or made late by a frozen process',
    (row) => row.possibleDuplicates,
  )
  add(
    'effect_time_to_resolve_seconds',
    'From a doubt to its evidence, over the latest settled',
    ({ timeToResolveMs: ms }) =>
      ms && ['statistic', { median: seconds(ms.median), p95: seconds(ms.p95) }],
  )
}
