import { expect } from 'vitest'
import { untilRun } from '../../support/engine.ts'

const waiting = (kind, more = {}) => ({
  waitingFor: expect.arrayContaining([expect.objectContaining({ kind, ...more })]),
})

/** Leaves a run waiting in each way that needs a worker to get there. Gives their ids, by label. */
export async function leaveRunsWaiting({ engine, receiver }) {
  const acme = engine.tenant('acme')
  const ids = {}
  const until = (label, state) => untilRun(acme, ids[label], state)
  async function start(label, workflow, state, options = {}) {
    ids[label] = (await acme.start(workflow, label, options)).id
    return until(label, state)
  }
  const heard = (what) =>
    expect.poll(() => receiver.books.map((entry) => entry.what)).toContain(what)
  receiver.faults = {
    lookup: 'refuse',
    ...{ 'retry flaky': 'refuse', 'failed flaky': 'refuse', 'rerun flaky': 'refuse' },
    ...{ 'doubt order': 'lose', 'replay order': 'lose', 'found order': 'lose' },
    ...{ 'missing order': 'refuse', 'sending order': 'stall', 'leased scan': 'stall' },
  }

  await start('completed', 'direct', 'completed', { key: 'order-17' })
  await start('deduped', 'direct', 'completed', { dedupe: { key: 'guest-7', window: '30d' } })
  await start('failed', 'fragile', 'failed')
  await start('timer', 'timer', waiting('timer'))
  await start('retry', 'retry', waiting('retry'))
  await start('signal', 'signal', waiting('signal'))
  await start('race', 'race', waiting('timer'))
  await start('task', 'task', waiting('task'))
  await start('early', 'early', waiting('timer'))
  await acme.signal(ids.early, 'go', 'sent early', { key: 'once' })
  ids.child = (await start('parent', 'parent', waiting('child'))).waitingFor[0].runId
  await until('child', waiting('signal'))

  await start('doubt', 'plain', waiting('effect', { state: 'needs_person' }))
  await start('replay', 'keyed', waiting('effect', { state: 'checking' }))
  await start('found', 'checkable', waiting('effect', { state: 'checking' }))
  await start('missing', 'checkable', waiting('effect', { state: 'checking' }))
  await start('sending', 'plain', {})
  await heard('sending order')
  await start('leased', 'scan', {})
  await heard('leased scan')
  await start('first', 'scan', waiting('capacity', { position: 1 }))
  await start('second', 'scan', waiting('capacity', { position: 2 }))

  await start('later', 'direct', waiting('timer'), { at: new Date('2024-03-06T00:00Z') })
  await start('paused', 'timer', waiting('timer'))
  await acme.runs.pause(ids.paused, { by: 'operator', note: 'Until the audit' })
  await start('cleanup', 'cleanup', waiting('signal'))
  await acme.runs.cancel(ids.cleanup, { by: 'operator' })
  await until('cleanup', { cancelling: true, ...waiting('timer') })
  await start('leader', 'signal', waiting('signal'), { coalesce: 'dossier' })
  await start('folded', 'signal', waiting('run'), { coalesce: 'dossier' })

  await start('rerun', 'fragile', 'failed')
  delete receiver.faults['rerun flaky']
  ids.rerun = (await acme.runs.rerun(ids.rerun, { by: 'operator' })).id
  await until('rerun', waiting('signal'))

  await acme.schedules.set({
    name: 'monthly',
    workflow: 'direct',
    input: 'monthly',
    cron: '0 6 5 * *',
    timeZone: 'America/Mexico_City',
  })
  await acme.definitions.publish('prices', 'rooms', { night: 100n })
  await acme.blobs.put('Año nuevo', { key: 'notes/año.txt' })
  ids.other = (await engine.tenant('Peña').start('timer', 'other')).id
  await untilRun(engine.tenant('Peña'), ids.other, waiting('timer'))
  return ids
}
