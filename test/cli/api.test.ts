import { writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { effect, Rejected, workflow } from 'certeza'
import { describe, expect, it } from 'vitest'
import { embeddedStage, temporaryFolder, times, untilRun } from '../support/engine.ts'
import { listen } from '../support/listen.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { fails, succeeds } from './command.ts'

async function service() {
  const carrier = []
  const ship = effect({
    name: 'ship',
    async send(to) {
      if (to === 'nowhere') throw new Rejected('No such place')
      carrier.push(to)
      if (carrier.filter((each) => each === to).length === 1 && to.startsWith('lost')) {
        throw new Error('The reply was lost')
      }
      return { id: `shp_${carrier.length}` }
    },
  })
  const workflows = [
    workflow({ name: 'order' }, (ctx, to) => ctx.effect('ship', ship, to)),
    workflow({ name: 'wait' }, (ctx) => ctx.waitForSignal('go/on')),
    workflow({ name: 'ask' }, (ctx, title) => ctx.ask('review', { title, choices: ['yes', 'no'] })),
    workflow({ name: 'fail' }, async (_, message) => Promise.reject(new Error(message))),
  ]
  const engine = await embeddedStage().working({ workflows, effects: [ship] })
  const { url } = await serve(engine)
  const env = { CERTEZA_URL: url, CERTEZA_ADMIN_KEY: ADMIN_KEY }
  const text = async (...args) => (await succeeds(args, env)).stdout
  const json = async (...args) => JSON.parse(await text(...args, '--json'))
  return { engine, carrier, url, env, text, json }
}

describe('certeza runs', () => {
  it('starts, pauses, resumes and signals a run, and says where it stands', async () => {
    const { engine, text, json } = await service()
    const { id } = await json('runs', 'start', 'wait', '--run-key', 'k')
    await untilRun(engine, id, 'waiting')
    expect(await text('runs', 'show', id)).toMatch(
      /^This run is waiting for the signal "go\/on"\.\n/,
    )
    expect(await text('runs', 'pause', id, '--note', 'audit')).toContain(
      'was paused by admin: audit.',
    )
    await text('runs', 'resume', id)

    const file = join(temporaryFolder(), 'payload.json')
    writeFileSync(file, '\ufeff{"guest":"Íñigo"}\r\n', 'utf16le')
    await text('runs', 'signal', id, 'go/on', '--payload', `@${file}`)
    expect(await engine.result(id)).toMatchObject({ payload: { guest: 'Íñigo' } })
    expect(await text('runs', 'history', id)).toMatch(/^TIME .*paused +admin +audit.*completed/s)
  })

  it('cancels a run and reruns it', async () => {
    const { engine, text, json } = await service()
    const { id } = await engine.start('wait')
    await untilRun(engine, id, 'waiting')
    expect(await text('runs', 'cancel', id, '--no-cleanup')).toContain('This run was cancelled.')
    expect(await json('runs', 'rerun', id, '--version', '1')).toMatchObject({ rerunOf: id })
  })

  it('filters and pages, for people and for scripts', async () => {
    const { engine, env, json } = await service()
    const ids = (await Promise.all(times(5, () => engine.start('wait')))).map(({ id }) => id)
    await engine.start('ask', 'Other')
    const list = ['runs', 'list', '--workflow', 'wait', '--limit', '2']
    const first = await succeeds(list, env)
    expect(first.stdout.trim().split('\n')).toHaveLength(3)
    const [, cursor] = first.stderr.match(/--cursor (\S+)/)
    const rest = await json(...list, '--cursor', cursor, '--all')
    expect(rest.next).toBeNull()
    expect(rest.items.map(({ id }) => id)).toEqual(ids.sort().reverse().slice(2))
    expect(await json('runs', 'list', '--tenant', 'Hotel Ñ/2')).toEqual({ items: [], next: null })
  })

  it("keeps users' control characters from the terminal, and --json exact", async () => {
    const { engine, env, text } = await service()
    const words = 'a\x1b[2Jb\x9bc\rd\ne\u202ef\x07'
    const { id } = await engine.start('fail', words, { key: words })
    await untilRun(engine, id, 'failed')
    const outputs = await Promise.all([
      text('runs', 'show', id, '--json'),
      text('runs', 'show', id),
      text('runs', 'list'),
      text('runs', 'history', id),
      fails(['runs', 'start', words], env),
    ])
    for (const output of outputs) {
      expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
      expect(output).not.toMatch(/^e/m)
      expect(output).toContain('\\u001b[2J')
    }
    expect(JSON.parse(outputs[0]).input).toBe(words)
  })
})

describe('certeza effects', () => {
  it('settles doubts and a rejection, and the carrier gets only what was asked for', async () => {
    const { engine, carrier, env, text, json } = await service()
    const ids = {}
    for (const to of ['lost 1', 'lost 2', 'lost 3', 'lost 4', 'nowhere']) {
      const { id } = await engine.start('order', to)
      await untilRun(
        engine,
        id,
        to === 'nowhere' ? 'failed' : { waitingFor: [{ state: 'needs_person' }] },
      )
      ids[to] = (await engine.effects.list({ runId: id })).items[0].id
    }
    expect((await json('effects', 'list', '--unresolved')).items).toHaveLength(4)
    expect(await text('effects', 'show', ids['lost 1'])).toMatch(
      /^This effect may or may not have happened.*Allowed now +confirm, declare-not-started, authorize-new, abandon/s,
    )
    expect(await fails(['effects', 'recover', ids['lost 1']], env)).toMatch(
      /^certeza: .*no way|lookup/,
    )
    expect(await fails(['effects', 'authorize-new', ids['lost 1']], env)).toContain('--note')
    expect(await fails(['effects', 'abandon', ids['lost 1'], '--revision', '0'], env)).toMatch(
      /changed|moved/,
    )

    const [confirmed] = await Promise.all([
      text(
        'effects',
        'confirm',
        ids['lost 1'],
        '--reference',
        'shp_1',
        '--result',
        '{"id":"shp_1"}',
      ),
      text('effects', 'declare-not-started', ids['lost 2']),
      text('effects', 'authorize-new', ids['lost 3'], '--note', 'The guest insists'),
      text('effects', 'abandon', ids['lost 4']),
      text('effects', 'correct', ids.nowhere, '--input', '"Quito"'),
    ])
    expect(confirmed).toMatch(/^This effect happened.*Reference +shp_1.*confirm by admin/s)
    await expect
      .poll(async () => (await engine.runs.list({ status: 'completed' })).items)
      .toHaveLength(4)
    expect(carrier.sort()).toEqual([
      'Quito',
      'lost 1',
      'lost 2',
      'lost 2',
      'lost 3',
      'lost 3',
      'lost 4',
    ])
    expect(await text('effects', 'stats')).toMatch(/^NAME +RUNS CLOSED +CONFIRMED.*\nship +\d+ +4 /)
  })
})

describe('certeza tasks and keys', () => {
  it('decide a task once, in the name of a key that works until it is revoked', async () => {
    const { engine, env, text, json } = await service()
    const run = await engine.start('ask', 'Refund it?')
    await untilRun(engine, run.id, 'waiting')
    const created = await text('keys', 'create', 'Front desk', '--role', 'operator')
    const [, keyId, secret] = created.match(/Key +(\S+).*Secret +(\S+)/s)
    const desk = { ...env, CERTEZA_KEY: secret }

    const [id] = (await text('tasks', 'list', '--status', 'open')).match(
      /^\S{36}(?=.*yes \| no.*Refund it)/m,
    )
    await succeeds(['tasks', 'decide', id, 'no'], desk)
    expect(await engine.result(run.id)).toMatchObject({ choice: 'no', by: 'Front desk' })
    expect(await fails(['tasks', 'decide', id, 'yes'], desk)).toMatch(
      /^certeza: .*already decided as "no"/,
    )

    expect((await json('keys', 'list')).items).toMatchObject([{ id: keyId, name: 'Front desk' }])
    await text('keys', 'revoke', keyId)
    expect(await fails(['tasks', 'show', id], desk)).toContain('CERTEZA_KEY')
  })
})

describe('A command whose answer is lost', () => {
  async function losing(url, count) {
    let lost = 0
    return listen((incoming, response) => {
      const { method, headers } = incoming
      const passed = request(url + incoming.url, { method, headers }, (reply) => {
        if (lost++ >= count) return reply.pipe(response.writeHead(reply.statusCode, reply.headers))
        reply.resume()
        response.destroy()
      })
      incoming.pipe(passed)
    })
  }

  it('is sent again, and done once; if no answer comes, it says how to repeat it safely', async () => {
    const { engine, url, env, json } = await service()
    await json('runs', 'start', 'wait', '--url', await losing(url, 2))
    expect((await engine.runs.list()).items).toHaveLength(1)

    const error = await fails(['runs', 'start', 'wait', '--url', await losing(url, Infinity)], env)
    await json('runs', 'start', 'wait', ...error.match(/--idempotency-key \S+/)[0].split(' '))
    expect((await engine.runs.list()).items).toHaveLength(2)
  })
})

describe('A command that cannot be sent', () => {
  it("gives the server's own account of an outage, and a write's key", async () => {
    const keys = new Set()
    const url = await listen((request, response) => {
      if (request.method === 'POST') keys.add(request.headers['idempotency-key'])
      response.writeHead(503).end(JSON.stringify({ detail: 'The disk is full.' }))
    })
    const env = { CERTEZA_URL: url, CERTEZA_KEY: 'key' }
    const errors = await Promise.all([
      fails(['runs', 'list'], env),
      fails(['runs', 'start', 'order'], env),
    ])
    const account = `certeza: ${url} is unavailable. The disk is full.\n`
    expect(errors).toEqual([
      account,
      `${account}Repeat the command with --idempotency-key ${[...keys]}\n`,
    ])
  })

  it('says why in a line', async () => {
    const url = await listen((_, response) => response.end('<html>Welcome</html>'))
    const env = { CERTEZA_URL: url, CERTEZA_KEY: 'key' }
    const errors = await Promise.all([
      fails(['runs', 'list'], { CERTEZA_URL: url }),
      fails(['runs', 'list'], env),
      fails(['runs', 'list', '--url', 'localhost:4700'], env),
      fails(['runs', 'show', '..'], env),
      fails(['runs', 'start', 'order', '--input', '{id:7}'], env),
      fails(['runs', 'start', 'order', '--input', '{"total":1e999}'], env),
    ])
    expect(errors).toEqual(
      [
        'Set CERTEZA_KEY',
        "not as Certeza's API",
        'http://host:4700',
        'not an id',
        '--input is not JSON',
        'a number too great to keep exactly',
      ].map((why) => expect.stringMatching(new RegExp(`^certeza: .*${why}.*\n$`))),
    )
  })
})
