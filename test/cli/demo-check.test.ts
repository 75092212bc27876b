import { readdirSync } from 'node:fs'
import { createEngine, workflow } from 'certeza'
import { describe, expect, it, onTestFinished } from 'vitest'
import { describeIf, newSchema, postgresUrl, query, temporaryFolder } from '../support/engine.ts'
import { certeza, inProject, node } from './command.ts'

const SLOW = { timeout: 300_000 }

const FIGURES = [
  ['Plain retry, carrier offers nothing', '1,008', '8', '0', '-'],
  ['Certeza, carrier honours keys', '1,000', '0', '0', '-'],
  ['Certeza, carrier has a slow lookup', '1,000', '0', '0', '-'],
  ['Certeza, carrier offers nothing', '998', '0', '10', '1,000'],
  ['Certeza, key has expired', '998', '0', '10', '1,000'],
]

function tableOf(stdout) {
  const [, rows] = stdout.match(/^-+\n(.*?)\n\n/ms)
  return rows.split('\n').map((row) => row.split(/ {2,}/))
}

const usersWorkflow = workflow({ name: 'ship-keys' }, () => 'mine')

/** Leaves a queued run in the default schema, and gives a function that tells what is there now. */
async function withUsersData(database) {
  async function look(first?) {
    const engine = await createEngine({ database, workflows: [usersWorkflow] })
    try {
      await first?.(engine)
      const { rows } = await engine.transaction((sql) =>
        sql.query(`SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' ORDER BY 1`),
      )
      return { schemas: rows, runs: (await engine.runs.list()).items }
    } finally {
      await engine.close()
    }
  }
  return { before: await look((engine) => engine.start(usersWorkflow)), look }
}

describe('certeza demo --check, embedded', SLOW, () => {
  it('shows the figures and each doubt, as plain text, and leaves no folder', async () => {
    const { ended, folder } = certeza(['demo', '--check'])
    const { code, stdout, stderr } = await ended
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
    expect(tableOf(stdout)).toEqual(FIGURES)
    expect(stdout.match(/order \d+ +found shp_\d+ +-> confirm/g)).toHaveLength(2 * 8)
    expect(stdout.match(/order \d+ +not there +-> declareNotStarted/g)).toHaveLength(2 * 2)
    expect(stdout.split('\n').filter((line) => !/^[ -~]{0,80}$/.test(line))).toEqual([])
    expect(readdirSync(folder)).toEqual([])
  })

  it('removes its folder on Ctrl-C', async () => {
    const { child, ended, folder, printed } = certeza(['demo', '--check'])
    await printed('1/5')
    expect(readdirSync(folder)).toHaveLength(1)
    child.kill('SIGINT')
    expect(await ended).toMatchObject({ code: 130, stderr: '\nStopping and cleaning up.\n' })
    expect(readdirSync(folder)).toEqual([])
  })

  it("refuses a folder in use, and leaves one as it was when the output's reader goes", async () => {
    const database = { folder: temporaryFolder() }
    const { before, look } = await withUsersData(database)
    await look(async () => {
      const { code, stderr } = await certeza(['demo', '--check', '--database', database.folder])
        .ended
      expect(code).toBe(1)
      expect(stderr).toMatch(new RegExp(`^certeza: .* is in use by process ${process.pid} .*\n$`))
    })

    const { child, ended, printed } = certeza(['demo', '--check', '--database', database.folder])
    await printed('1/5')
    child.stdout.destroy()
    expect(await ended).toMatchObject({ code: 141, stderr: '' })
    expect(await look()).toEqual(before)
  })
})

describeIf(
  postgresUrl,
  'PostgreSQL (set CERTEZA_TEST_DATABASE)',
  'certeza demo --check, on PostgreSQL',
  () => {
    async function newDatabase() {
      const name = newSchema()
      await query(`CREATE DATABASE ${name}`)
      onTestFinished(() => query(`DROP DATABASE ${name} WITH (FORCE)`))
      return Object.assign(new URL(postgresUrl), { pathname: name }).href
    }

    it("can run again, and never disturbs the user's data, finished or stopped", SLOW, async () => {
      const url = await newDatabase()
      const { before, look } = await withUsersData(url)

      const stopped = certeza(['demo', '--check'], { CERTEZA_DATABASE: url })
      await stopped.printed('2/5')
      expect((await look()).schemas).toHaveLength(before.schemas.length + 1)
      stopped.child.kill('SIGTERM')
      expect((await stopped.ended).code).toBe(143)

      const { code, stdout, stderr } = await certeza(['demo', '--check', '--database', url]).ended
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
      expect(tableOf(stdout)).toEqual(FIGURES)
      expect(await look()).toEqual(before)
    })

    it('prints what it measured, and fails, when a figure is wrong', SLOW, async () => {
      const preload = ['--import', new URL('fixtures/send-twice.js', import.meta.url).href]
      const { code, stdout, stderr } = await node(
        [...preload, inProject('dist/cli/main.js'), 'demo', '--check'],
        {
          CERTEZA_DATABASE: await newDatabase(),
        },
      ).ended
      expect(code).toBe(1)
      expect(tableOf(stdout)[0].slice(1, 3)).toEqual(['1,009', '9'])
      expect(stderr).toContain('shipments 1009, expected 1008')
      expect(stdout).not.toContain('shipped none twice')
    })
  },
)
