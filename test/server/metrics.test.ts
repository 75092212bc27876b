import { capacity, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { shop } from '../effects/carrier.ts'
import { gate, onBothDatabases, times } from '../support/engine.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { echo, passTime, review, scrape, startOrder, startReview, until } from './support.ts'

/** Each series with its value, named without the prefix. */
async function series(url, key?) {
  const lines = [...(await scrape(url, key)).matchAll(/^certeza_(.+) (\S+)$/gm)]
  return Object.fromEntries(lines.map(([, name, value]) => [name, Number(value)]))
}

onBothDatabases('/metrics', (stage) => {
  it("shows the backlog and its age: a tenant's own, and to the admin the sum", async () => {
    const engine = await stage().open({ workflows: [echo] })
    const { url, withRole, database } = await serve(engine)
    await Promise.all(times(3, () => engine.tenant('rival').start(echo)))
    await passTime(database, '1 hour')
    await engine.tenant('acme').start(echo)
    const [all, own] = [await series(url), await series(url, (await withRole('viewer')).key)]
    expect(all).toMatchObject({
      'backlog_runs{workflow="echo"}': 4,
      'runs_without_worker{workflow="echo"}': 4,
      workers: 0,
    })
    expect(own).toMatchObject({
      'backlog_runs{workflow="echo"}': 1,
      'runs_started_total{workflow="echo"}': 1,
    })
    expect(all['backlog_age_seconds{workflow="echo"}']).toBeGreaterThanOrEqual(3600)
    expect(own['backlog_age_seconds{workflow="echo"}']).toBeLessThan(3600)
    expect(Object.keys(own).join()).not.toContain('http_')
  })

  it('follows doubts, duplicates, tasks and lines, and shows a tenant none of the others', async () => {
    const held = gate()
    const scanner = capacity({ name: 'scanner', slots: 1 })
    const scan = workflow({ name: 'scan' }, (ctx) =>
      ctx.step('scan', () => held.pass(), { capacity: scanner }),
    )
    const { engine } = await shop(stage(), {
      script: ['lose', 'lose'],
      workflows: () => [review, scan],
    })
    const { url, api, withRole } = await serve(engine)
    const doubt = await startOrder(api, { state: 'needs_person' })
    await startOrder(api, { state: 'needs_person' })
    await startReview(api)
    for (const _ of times(3, String)) await api.ok('POST', '/runs', { workflow: 'scan' })
    await api.ok('POST', `/effects/${doubt.id}/authorize-new`, { note: 'urgent' })
    await until(api, `/runs/${doubt.runId}`, { status: 'completed' })
    await api.ok('POST', `/effects/${doubt.id}/confirm`)

    const expected = {
      'effects_unresolved{effect="ship"}': 1,
      'effects_needing_person{effect="ship"}': 1,
      'effects_unresolved_age_seconds{effect="ship"}': expect.toSatisfy((age) => age > 0),
      'effect_duplicates_total{effect="ship"}': 1,
      'effect_time_to_resolve_seconds{effect="ship",statistic="p95"}': expect.toSatisfy(
        (time) => time > 0,
      ),
      'runs_ended_total{workflow="order",status="completed"}': 1,
      'capacity_slots{capacity="scanner"}': 1,
      'capacity_in_use{capacity="scanner"}': 1,
      'capacity_waiting{capacity="scanner"}': 2,
      tasks_open: 1,
    }
    for (const key of [ADMIN_KEY, (await withRole('viewer')).key])
      await expect.poll(() => series(url, key)).toMatchObject(expected)
    expect(await series(url, (await withRole('viewer', 'rival')).key)).toEqual({
      tasks_open: 0,
      workers: 1,
    })
  })

  it('has a bounded number of series, whatever is requested and however many names there are', async () => {
    const workflows = times(230, (at) => workflow({ name: `flow "${at}"` }, async () => {}))
    const engine = await stage().open({ workflows })
    const { url, as } = await serve(engine)
    await Promise.all(workflows.map((one, at) => engine.tenant(`tenant-${at}`).start(one)))
    for (const name of times(5, String)) {
      await as(ADMIN_KEY, name).send('GET', `/runs/${name}`)
      await fetch(`${url}/nowhere-${name}`, { method: 'PROPFIND' })
    }
    const all = Object.entries(await series(url))
    const named = (start) => all.filter(([name]) => name.startsWith(start))
    expect(named('backlog_runs')).toHaveLength(201)
    expect(named('backlog_runs{workflow="(other)"')[0][1]).toBe(30)
    expect(named('http_requests_total')).toEqual([
      ['http_requests_total{method="GET",route="/v1/tenants/{tenant}/runs/{id}",status="404"}', 5],
      ['http_requests_total{method="_OTHER",route="other",status="404"}', 5],
    ])
    expect(named('http_request_duration_seconds_count').map(([, count]) => count)).toEqual([5, 5])
  })
})
