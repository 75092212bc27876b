import { createTestEngine } from 'certeza/testing'
import { describe, expect, onTestFinished } from 'vitest'
import { onPostgres, postgresUrl } from '../support/engine.ts'

const opener = (database) => async (options) => {
  const errors = []
  const onError = (error) => errors.push(error)
  const engine = await createTestEngine({ database, onError, ...options })
  onTestFinished(async () => {
    await engine.close()
    expect(errors).toEqual([])
  })
  return engine
}

/** `suite` gets a function that opens a test engine, which is closed after the test. */
export function withTestEngines(name, suite) {
  describe(`${name}, embedded`, () => suite(opener(undefined)))
  onPostgres(name, () => suite(opener(postgresUrl)))
}
