import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { FAULTS } from '../../chaos/faults/kinds.js'
import { hasPostgresPrograms } from '../support/cluster.js'
import { describeIf } from '../support/engine.ts'

const HARNESS = fileURLToPath(new URL('../../chaos/run.js', import.meta.url))
// Beyond the harness's own limit, so that it is the one to say what went wrong.
const PATIENT = { timeout: 400_000 }

async function chaos(flags: string) {
  const child = spawn(process.execPath, [HARNESS, '--seed', '1', ...flags.split(' ')])
  const closed = once(child, 'close')
  onTestFinished(async () => {
    child.kill()
    await closed
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text
    })
  }
  const [code] = await closed
  return { code, output }
}

describeIf(hasPostgresPrograms, "PostgreSQL's programs", 'The chaos harness', () => {
  it('finds every promise kept under each kind of fault', PATIENT, async () => {
    const kinds = Object.keys(FAULTS)
    const { code, output } = await chaos(`--runs 1200 --faults ${kinds.length}`)
    expect(code, output).toBe(0)
    for (const kind of kinds) expect(output).toMatch(new RegExp(`^  ${kind} +1\\b`, 'm'))
  })

  it("finds a former owner's write on record when fencing is removed", PATIENT, async () => {
    const { code, output } = await chaos(
      '--without fencing --only cut-off-worker --runs 200 --faults 2',
    )
    expect(output).toMatch(/forked: .* on record, from a worker that had lost it/)
    expect(code).toBe(1)
  })

  it('finds a duplicate when the write-ahead attempt is removed', PATIENT, async () => {
    const { code, output } = await chaos(
      '--without write-ahead --only kill-worker --runs 400 --faults 3',
    )
    expect(output).toMatch(/duplicate: (Parcel .* was shipped|Mail .* came) \d+ times/)
    expect(output).toMatch(/unrecorded: .* arrived \d+ times, with \d+ attempts/)
    expect(code).toBe(1)
  })
})
