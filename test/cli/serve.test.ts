import { once } from 'node:events'
import { connect } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { gate, onPostgres, postgresUrl, query } from '../support/engine.ts'
import { listen } from '../support/listen.ts'
import { openWitness } from '../support/processes.ts'
import { certeza, fails, inProject, serving } from './command.ts'

const FLOWS = inProject('test/cli/fixtures/flows.js')

const logOf = ({ stderr }) =>
  stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

async function socketTo(url, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {})
  onTestFinished(() => void socket.destroy())
  await once(socket, 'connect')
  socket.write(text)
  return socket
}

describe('certeza serve, with nothing set', () => {
  it('serves from a folder, shows its secrets outside the log, and keeps the folder to itself', async () => {
    const server = await serving([])
    expect(await server.api('/runs')).toEqual({ items: [], next: null })
    const [, token] = server.output.stdout.match(/^ {2}http:\/\/127.0.0.1:\d+\/sign-in#(\S+)$/m)

    const refusal = await fails(['worker', '--database', join(server.folder, '.certeza')])
    expect(refusal).toMatch(/in use by process.*has a worker of its own.*certeza export/s)

    server.child.kill('SIGINT')
    const ended = await server.ended
    expect(ended.code).toBe(0)
    expect(logOf(ended).map(({ msg }) => msg)).toEqual([
      'started',
      'request',
      'draining',
      'stopped',
    ])
    expect(ended.stderr).not.toContain(server.adminKey)
    expect(ended.stderr).not.toContain(token)
  })

  it.each([
    [['--port', '80000'], 'from 0 to 65535'],
    [['--retention', '30'], 'with its unit'],
    [['--host', ''], 'Give an address'],
    [['--port', '0', '--schema', 'My-Schema'], 'lower-case letters'],
  ])('refuses %j', async (args, why) => {
    expect(await fails(['serve', ...args])).toContain(why)
  })
})

onPostgres('The service', (stage) => {
  const settings = ({ schema }, witness?) => ({
    CERTEZA_DATABASE: postgresUrl,
    CERTEZA_SCHEMA: schema,
    CERTEZA_WORKFLOWS: witness ? FLOWS : '',
    CERTEZA_ADMIN_KEY: '',
    WITNESS: witness?.url,
  })

  it('shows the admin key at the first start that succeeds, and never again', async () => {
    const env = { ...settings(stage()), CERTEZA_ADMIN_KEY: undefined }
    const { port } = new URL(await listen(() => {}))
    expect(await fails(['serve', '--port', port], env)).toMatch(
      /port \d+ .* already in use.*--port/,
    )
    expect(await fails(['serve', '--port', '0', '--lease', '1ms'], env)).toContain('lease')
    const first = await serving([], env)
    expect(await first.api('/runs')).toMatchObject({ items: [] })
    expect((await serving([], env)).output.stdout).not.toContain('admin key')
  })

  it('drains on SIGTERM: finishes what is in flight, hands the run back, and exits with 0', async () => {
    const step = gate()
    const witness = await openWitness(({ name }) => name === 'slow' && step.pass())
    const where = stage()
    const env = { ...settings(where, witness), CERTEZA_ADMIN_KEY: 'the-admin-key-of-this-test' }
    // Far longer than the test may take, so that nothing here passes by timing out.
    const server = await serving(['--drain-timeout', '1h', '--lease', '1h'], env)
    const { id } = await server.api('/runs', {
      workflow: 'order',
      input: { name: 'a', wait: 'step' },
    })
    await step.reached

    const head = (line) =>
      `${line} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${server.adminKey}\r\n`
    await socketTo(server.url, '')
    await socketTo(server.url, 'GET /healthz HT')
    const stream = await socketTo(server.url, `${head('GET /v1/tenants/default/stream')}\r\n`)
    expect(String(await once(stream, 'data'))).toContain('text/event-stream')
    const body = JSON.stringify({ workflow: 'order', input: { name: 'b' } })
    const upload = await socketTo(
      server.url,
      `${head('POST /v1/tenants/default/runs')}content-type: application/json\r\n` +
        `content-length: ${body.length}\r\nexpect: 100-continue\r\n\r\n`,
    )
    await once(upload, 'data')

    server.child.kill('SIGTERM')
    await expect.poll(() => server.output.stderr).toContain('draining')
    upload.write(body)
    expect(String(await once(upload, 'data'))).toMatch(/^HTTP\/1.1 201/)
    step.open()
    expect((await server.ended).code).toBe(0)
    expect(witness.reports.map(({ name }) => name)).toEqual(['packed', 'slow'])

    const next = await serving([], env)
    await expect.poll(() => next.api(`/runs/${id}`)).toMatchObject({ status: 'completed' })
    await witness.until('shipped', 2)
    expect(witness.seen('slow')).toHaveLength(1)
  })

  it('splits into an API with no worker and a worker with only its probes', async () => {
    const witness = await openWitness()
    const where = stage()
    const env = { ...settings(where, witness), CERTEZA_ADMIN_KEY: 'the-admin-key-of-this-test' }
    const server = await serving(['--no-worker'], env)
    const { id } = await server.api('/runs', { workflow: 'order', input: { name: 'a' } })
    expect(await query(`SELECT FROM ${where.schema}.workers`)).toEqual([])

    const worker = certeza(['worker', '--port', '0', '--concurrency', '7'], env)
    await worker.printed('/metrics')
    await expect.poll(() => server.api(`/runs/${id}`)).toMatchObject({ status: 'completed' })
    expect(witness.seen('shipped')).toMatchObject([{ pid: worker.child.pid }])
    expect(await query(`SELECT concurrency FROM ${where.schema}.workers`)).toEqual([
      { concurrency: 7 },
    ])

    const [url] = worker.output.stdout.match(/http:\/\/127.0.0.1:\d+/)
    const headers = { authorization: `Bearer ${server.adminKey}` }
    const statusOf = async (path) => (await fetch(url + path, { headers })).status
    const paths = ['/healthz', '/readyz', '/metrics', '/v1/tenants/default/runs', '/']
    expect(await Promise.all(paths.map(statusOf))).toEqual([200, 200, 200, 404, 404])
    worker.child.kill('SIGTERM')
    expect((await worker.ended).code).toBe(0)
  })
})
