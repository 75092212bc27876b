import { effect, workflow } from 'certeza'
import { expect, it } from 'vitest'
import { gate, onPostgres, query } from '../support/engine.ts'
import { openProxy } from '../support/proxy.ts'
import { runEvents } from './support.ts'

/** Runs `statement` in the middle of any commit that inserts a matching row into the table. */
function interfere(schema, table, when, statement) {
  return query(`
    CREATE FUNCTION ${schema}.interfere() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN ${statement}; RETURN NEW; END $$;
    CREATE TRIGGER interfere AFTER INSERT ON ${schema}.${table}
      FOR EACH ROW WHEN (${when}) EXECUTE FUNCTION ${schema}.interfere()`)
}

onPostgres('writes that race or are torn', (stage) => {
  it.each([
    [
      'a run and its place in the queue',
      'queue',
      `NEW.lane LIKE 'run:child%'`,
      `runs WHERE workflow = 'child'`,
    ],
    [
      "a child and its parent's note of it",
      'journal',
      `NEW.kind = 'child'`,
      `runs WHERE workflow = 'child'`,
    ],
    ["a child's end and the news for its parent", 'messages', `NEW.kind = 'child'`, 'run_ends'],
    ["an effect's attempt and its run's note of it", 'journal', `NEW.kind = 'effect'`, 'effects'],
  ])('a crash between %s leaves neither', async (_, table, when, firstHalf) => {
    const { working, schema, errors } = stage()
    let sends = 0
    const pay = effect({ name: 'pay', send: async () => ++sends })
    const child = workflow({ name: 'child' }, (ctx) => ctx.effect('pay', pay))
    const parent = workflow({ name: 'parent' }, (ctx) => ctx.child('child', child))
    const engine = await working({ workflows: [parent, child], effects: [pay] })
    await interfere(
      schema,
      table,
      when,
      'PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5)',
    )
    const { id } = await engine.start(parent)
    await expect.poll(() => errors).not.toEqual([])
    expect(await query(`SELECT * FROM ${schema}.${firstHalf}`)).toEqual([])
    await query(`CREATE OR REPLACE FUNCTION ${schema}.interfere() RETURNS trigger
                 LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'`)
    expect(await engine.result(id)).toBe(1)
    expect((await engine.runs.list()).items).toHaveLength(2)
  })

  it('a run that finishes while its expired lease is being reaped stays finished', async () => {
    const { working, schema } = stage()
    let passes = 0
    const quick = workflow({ name: 'quick' }, async () => ++passes)
    const engine = await working({ workflows: [quick], lease: '1s' })
    await working({ workflows: [quick], lease: '1s' })
    await interfere(schema, 'run_ends', 'true', 'PERFORM pg_sleep(2.5)')
    const { id } = await engine.start(quick)
    expect(await engine.result(id)).toBe(1)
    expect(await runEvents(engine, id)).toEqual(['started', 'completed'])
    expect(await query(`SELECT * FROM ${schema}.queue`)).toEqual([])
  })

  it("an old owner's write that arrives after the takeover is fenced by the database", async () => {
    const proxy = await openProxy()
    const { working } = stage()
    const [old, heir] = [gate(), gate()]
    const owners = (name, turn) => [
      workflow({ name: 'owned' }, (ctx) => ctx.step('work', () => turn.pass().then(() => name))),
    ]
    const cutOff = await working({
      database: proxy.url,
      workflows: owners('old', old),
      lease: '2s',
    })
    const { id } = await cutOff.start('owned')
    await old.reached
    proxy.stall()
    old.open()
    const engine = await working({ workflows: owners('heir', heir) })
    await heir.reached
    proxy.up()
    await cutOff.close()
    heir.open()
    expect(await engine.result(id)).toBe('heir')
    const { items } = await engine.runs.history(id)
    expect(items.filter(({ step }) => step === 'work')).toMatchObject([{ value: 'heir' }])
  })
})
