import type { Execution } from '../context/execution.ts'
import type { RunHost } from '../context/host.ts'
import type { Activity } from '../queue/activity.ts'
import type { Lease } from '../queue/lease.ts'
import { type Renewal, renewLeases } from '../queue/renew.ts'

interface Holding {
  lease: Lease
  execution?: Execution
  /** Its activity as last written. */
  reported: string
}

// Most jobs are over before this, and cost the renewal nothing.
const YOUNG_MS = 100

// A claim leaves this, so a run that is only between two steps has nothing to report.
const NO_ACTIVITY: Activity = { waits: [], steps: [], idle: false }
const NOTHING_REPORTED = JSON.stringify(NO_ACTIVITY)

/** The jobs that a worker holds, and the other work that it must finish before it stops. */
export class Holdings {
  readonly #host: RunHost
  readonly #jobs = new Map<string, Holding>()
  readonly #work = new Set<Promise<unknown>>()

  constructor(host: RunHost) {
    this.#host = host
  }

  get executions(): Execution[] {
    return [...this.#jobs.values()].flatMap(({ execution }) => execution ?? [])
  }

  add(work: Promise<unknown>, lease?: Lease, execution?: Execution): void {
    if (lease) {
      // The job was taken back and has come here again.
      this.#jobs.get(lease.id)?.lease.lose()
      this.#jobs.set(lease.id, { lease, execution, reported: NOTHING_REPORTED })
    }
    const tracked = work.catch(this.#host.onError).then(() => {
      this.#work.delete(tracked)
      if (lease && this.#jobs.get(lease.id)?.lease === lease) this.#jobs.delete(lease.id)
    })
    this.#work.add(tracked)
  }

  hinted(ids: string[]): void {
    for (const id of ids) this.#jobs.get(id)?.execution?.hear()
  }

  async allDone(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work)
  }

  /** Stops the jobs whose lease has run out, or all of them, without asking the database. */
  drop(which: 'expired' | 'all'): Lease[] {
    const leases = [...this.#jobs.values()].map(({ lease }) => lease)
    const dropped = which === 'all' ? leases : leases.filter(({ live }) => !live)
    for (const lease of dropped) lease.lose()
    return dropped
  }

  /** Extends leases, and learns of lost ones and of messages even if no hint arrives. */
  async renew(): Promise<void> {
    const { database, leaseMs } = this.#host
    const askedAt = performance.now()
    const asked = [...this.#jobs.values()].filter(
      ({ lease }) => lease.live && askedAt - lease.renewedAt > YOUNG_MS,
    )
    if (asked.length === 0) return
    const jobs: Renewal['jobs'] = {}
    for (const { lease, execution, reported } of asked) {
      const activity = execution?.activity() ?? NO_ACTIVITY
      const due = askedAt - lease.renewedAt > leaseMs / 4 || JSON.stringify(activity) !== reported
      jobs[lease.id] = { fence: lease.fence, activity: due ? activity : undefined }
    }
    const { lost, revisions, results } = await database.call(renewLeases, { leaseMs, jobs })
    for (const holding of asked) {
      const { lease, execution } = holding
      if (lost[lease.id]) lease.lose()
      else execution?.hear(revisions[lease.id] ?? 0)
      if (!results?.[lease.id]) continue
      lease.renewedAt = askedAt
      holding.reported = JSON.stringify(jobs[lease.id]?.activity)
    }
  }
}
