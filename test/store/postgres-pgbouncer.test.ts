import { inspect } from 'node:util'
import { createEngine } from 'certeza'
import { expect, it } from 'vitest'
import { describeIf, postgresStage, postgresUrl } from '../support/engine.ts'
import { hasPgBouncer, startPgBouncer } from '../support/pgbouncer.ts'
import { expectEverythingToWork } from './fixtures/tour.ts'

describeIf(postgresUrl && hasPgBouncer, 'PostgreSQL and PgBouncer', 'through PgBouncer', () => {
  it('migrations and work go on in transaction mode', async () => {
    const database = (await startPgBouncer()).url
    const { working } = postgresStage()
    await expectEverythingToWork(async (options) => {
      const both = [working({ ...options, database }), working({ ...options, database })]
      return (await Promise.all(both))[0]
    })
  })

  it('a wrong password is named as the cause, and not shown', async () => {
    const database = (await startPgBouncer()).url.replace(':right@', ':hunter2@')
    const error = await createEngine({ database }).catch((thrown) => thrown)
    expect(error.message).toMatch(/password authentication failed. Check the user and password/)
    expect(inspect(error, { depth: 9 })).not.toContain('hunter2')
  })
})
