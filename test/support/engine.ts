import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createEngine } from 'certeza'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { Core } from '../../src/engine/core.ts'
import { engineOf } from '../../src/engine/engine.ts'
import { openInMemory } from '../../src/store/embedded/driver.ts'
import { query as queryAt } from './cluster.js'

export const postgresUrl = process.env.CERTEZA_TEST_DATABASE

export const newSchema = () => `test_${randomUUID().replaceAll('-', '')}`

// Not after each test, which would take a folder of blobs from under a worker that is still closing.
const folders = []
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true })
})

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'certeza-'))
  folders.push(folder)
  return folder
}

export const query = (text, values?) => queryAt(postgresUrl, text, values)

/** A suite that needs something which may be absent. It says so when skipped, and CI allows no skip. */
export function describeIf(present, needs, name, suite) {
  if (present) return describe(name, suite)
  if (process.env.CERTEZA_TEST_NO_SKIP) {
    return describe(name, () => it(`has ${needs}`, () => expect(present).toBeTruthy()))
  }
  process.stderr.write(`SKIPPED "${name}": it needs ${needs}.\n`)
  return describe.skip(name, suite)
}

const gates = []

function openGates() {
  for (const open of gates.splice(0)) open()
}

/** One test's own schema. Each engine that `open` makes is on it, and is closed after the test. */
function stage(connect, drop) {
  const schema = newSchema()
  const engines = []
  const errors = []
  onTestFinished(async () => {
    // A step that is still held would make each close wait out its whole drain.
    openGates()
    await Promise.all(engines.map((engine) => engine.close()))
    await drop(schema)
    expect(errors.filter(({ code }) => code !== 'database_unavailable')).toEqual([])
  })
  async function open(options = {}) {
    const engine = await connect({ schema, onError: (error) => errors.push(error), ...options })
    engines.push(engine)
    return engine
  }
  return {
    schema,
    errors,
    open,
    /** An engine with a worker running. */
    async working({ concurrency, lease, ...options }) {
      const engine = await open(options)
      return Object.assign(engine, { worker: await engine.work({ concurrency, lease }) })
    },
  }
}

export const postgresStage = () =>
  stage(
    (options) => createEngine({ database: postgresUrl, ...options }),
    (schema) => query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`),
  )

// One embedded database serves a whole file, since opening one takes far longer than most tests.
let embedded
afterAll(async () => (await embedded)?.close())

export function embeddedStage() {
  embedded ??= openInMemory()
  const shared = async () => {
    const driver = await embedded
    return {
      query: (...all) => driver.query(...all),
      session: () => driver.session(),
      close: async () => {},
    }
  }
  return stage(
    async (options) => engineOf(await Core.open(options, shared)),
    async (schema) => (await embedded).query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`),
  )
}

export const onPostgres = (name, suite) =>
  describeIf(
    postgresUrl,
    'PostgreSQL (set CERTEZA_TEST_DATABASE to its URL)',
    `${name}, on PostgreSQL`,
    () => suite(postgresStage),
  )

/** `suite` gets a function that each of its tests calls for a stage. */
export function onBothDatabases(name, suite) {
  describe(`${name}, embedded`, () => suite(embeddedStage))
  onPostgres(name, suite)
}

/** Holds code until the test lets it go, and tells the test when it has been reached. */
export function gate() {
  let open
  let arrive
  const opened = new Promise((resolve) => {
    open = resolve
  })
  const reached = new Promise((resolve) => {
    arrive = resolve
  })
  gates.push(open)
  onTestFinished(openGates)
  return {
    open,
    reached,
    pass(seen?) {
      arrive(seen)
      return opened
    },
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

/** Starts a run and gives its result. */
export async function run(engine, workflow, input?, options?) {
  return engine.result((await engine.start(workflow, input, options)).id)
}

/** Waits until the run looks like `expected`, and gives it. */
export async function untilRun(engine, id, expected) {
  let seen
  await expect
    .poll(async () => {
      seen = await engine.runs.get(id)
      return seen
    })
    .toMatchObject(typeof expected === 'string' ? { status: expected } : expected)
  return seen
}
