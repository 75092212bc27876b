// No container runs here: the compose file's commands and settings are given to plain processes.
import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { certeza, inProject, node } from '../cli/command.ts'
import { textPdf } from '../documents/files.ts'
import { expectText, inBrowser, openConsole } from '../support/browser.ts'
import { freePort, hasPostgresPrograms, startCluster } from '../support/cluster.js'
import { describeIf, temporaryFolder } from '../support/engine.ts'

const has = (program) => spawnSync(program, ['version']).status === 0

const SETTINGS = {
  CERTEZA_DOMAIN: 'localhost',
  CERTEZA_TLS: 'internal',
  POSTGRES_PASSWORD: 'not/fit@for:a%URL',
  CERTEZA_ADMIN_KEY: 'the-admin-key-of-this-deployment',
  CERTEZA_SECRET: 'the-secret-of-this-deployment-which-is-long',
}

function compose(settings) {
  const cwd = join(temporaryFolder(), 'deploy')
  cpSync(inProject('deploy'), cwd, { recursive: true })
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`)
  writeFileSync(join(cwd, '.env'), lines.join(''))
  const options = { cwd, env: { PATH: process.env.PATH }, encoding: 'utf8' }
  return spawnSync('docker-compose', ['config', '--format', 'json'], options)
}

/** As the postgres image does: a role and a database, behind a password. */
async function startPostgres({ environment }) {
  const cluster = await startCluster()
  onTestFinished(() => cluster.remove())
  const { POSTGRES_USER: user, POSTGRES_PASSWORD: password, POSTGRES_DB: name } = environment
  await cluster.query(`CREATE ROLE ${user} LOGIN PASSWORD '${password}'`)
  await cluster.query(`CREATE DATABASE ${name} OWNER ${user}`)
  const rules = `host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n`
  writeFileSync(join(cluster.folder, 'pg_hba.conf'), rules)
  await cluster.query('SELECT pg_reload_conf()')
  return cluster.port
}

function startCertezaAs({ command, environment, volumes }, databasePort, data) {
  const workflows = volumes.find(({ target }) => target === '/workflows').source
  return certeza([...command, '--port', '0'], {
    ...environment,
    CERTEZA_DATABASE: environment.CERTEZA_DATABASE.replace(
      '@postgres/',
      `@127.0.0.1:${databasePort}/`,
    ),
    CERTEZA_BLOBS: environment.CERTEZA_BLOBS.replace(/^\/data/, data),
    CERTEZA_WORKFLOWS: environment.CERTEZA_WORKFLOWS.replace(/^\/workflows/, workflows),
  })
}

/** The Caddyfile as it is, but kept to loopback and to free ports. */
async function startCaddy({ environment }, upstream) {
  const home = temporaryFolder()
  const text = readFileSync(inProject('deploy/Caddyfile'), 'utf8')
    .replace('{\n', `{\ndefault_bind 127.0.0.1\nhttp_port ${await freePort()}\n`)
    .replace('api:4700', upstream)
  writeFileSync(join(home, 'Caddyfile'), text)
  const env = { ...environment, HOME: home, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home }
  const { output } = node(['run', '--config', join(home, 'Caddyfile')], env, 'caddy')
  await expect.poll(() => output.stderr).toContain('certificate obtained successfully')
}

describeIf(has('docker-compose'), 'docker-compose on the PATH', 'The compose file', () => {
  it.each(Object.keys(SETTINGS))('has no default for %s', (name) => {
    const { status, stderr } = compose({ ...SETTINGS, [name]: '' })
    expect(status).toBe(1)
    expect(stderr).toContain(`${name} is missing a value: set it in deploy/.env`)
  })

  it('publishes only the proxy, and gives every process the same settings and files', () => {
    const { stdout, stderr } = compose({ ...SETTINGS, STRIPE_KEY: 'mine', WORKERS: 5 })
    expect(stderr).toBe('')
    const { services } = JSON.parse(stdout)
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['caddy'])
    const { environment, volumes } = services.api
    expect(environment.STRIPE_KEY).toBe('mine')
    expect(services.worker).toMatchObject({ environment, volumes, deploy: { replicas: 5 } })
  })

  const present = has('caddy') && hasPostgresPrograms
  describeIf(present, "caddy on the PATH, and PostgreSQL's server", 'behind Caddy', () => {
    inBrowser('over HTTPS', () => {
      it('signs in with a secure cookie, streams live events and takes an upload', async () => {
        const domain = `localhost:${await freePort()}`
        const url = `https://${domain}`
        const { services } = JSON.parse(compose({ ...SETTINGS, CERTEZA_DOMAIN: domain }).stdout)
        const [port, data] = [await startPostgres(services.postgres), temporaryFolder()]
        const [api, worker] = [services.api, services.worker].map((service) =>
          startCertezaAs(service, port, data),
        )
        await api.printed(`${url}/sign-in#`)
        await worker.printed('Certeza is working')
        await startCaddy(services.caddy, api.output.stdout.match(/serving at http:..(\S+)/)[1])

        const [link] = api.output.stdout.match(/\/sign-in#\S+/)
        const page = await openConsole({ url }, link, { key: null, ignoreHTTPSErrors: true })
        await expectText(page.locator('h1'), 'Overview')
        expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }])

        // A proxy that buffered would never deliver this event, since the stream stays open.
        const ended = await page.evaluate(async () => {
          const stream = new EventSource('/v1/tenants/default/stream')
          const next = (type) => new Promise((resolve) => stream.addEventListener(type, resolve))
          await next('open')
          const event = next('run.ended')
          await fetch('/v1/tenants/default/runs', {
            method: 'POST',
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify({ workflow: 'hello', input: { name: 'Quito' } }),
          })
          return JSON.parse((await event).data)
        })
        expect(ended.data).toMatchObject({ workflow: 'hello', status: 'completed' })

        const documents = `${url}/v1/tenants/default/documents`
        const buffer = await textPdf([['Read by the worker']])
        const multipart = { file: { name: 'note.pdf', mimeType: 'application/pdf', buffer } }
        const { id } = await (await page.request.post(documents, { multipart })).json()
        const text = async () => (await page.request.get(`${documents}/${id}/text`)).text()
        await expect.poll(text, { timeout: 120_000, interval: 500 }).toContain('Read by the worker')

        for (const { child } of [api, worker]) child.kill('SIGTERM')
        expect([(await api.ended).code, (await worker.ended).code]).toEqual([0, 0])
      })
    })
  })
})
