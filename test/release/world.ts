// What surrounds the fixture's installation, both when it is written and when it is opened.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { documents } from 'certeza/documents'
import { journeys } from 'certeza/journeys'
import { onTestFinished } from 'vitest'
import { Core } from '../../src/engine/core.ts'
import { engineOf } from '../../src/engine/engine.ts'
import { openDriver } from '../../src/store/open.ts'
import { listen } from '../support/listen.ts'
import { serve } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'
import { userCode } from './fixture/workflows.ts'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

export const PUBLIC_URL = 'https://certeza.example'

export const inFixture = (file) => join(fileURLToPath(new URL('fixture', import.meta.url)), file)

/** Runs the built command on this storage. */
export function certeza(args, { database, schema, blobs }) {
  const flags = ['--database', database.folder ?? database, '--schema', schema, '--blobs', blobs]
  return promisify(execFile)(process.execPath, [MAIN, ...args, ...flags])
}

/**
 * The receiver of the user's steps and effects. `books` has all that it has done, and it honours the
 * keys of the effect `keyed` only. `faults` says, by what is asked, to `refuse`, `lose` or `stall`.
 */
async function openReceiver(books) {
  const receiver = { books, faults: {}, replays: [] }
  receiver.url = await listen(async (request, response) => {
    const key = new URL(request.url, PUBLIC_URL).searchParams.get('key')
    const asked = key ? { what: 'lookup' } : JSON.parse(await text(request))
    const fault = receiver.faults[asked.what]
    if (fault === 'refuse') return response.writeHead(503).end()
    if (key) {
      const found = books.filter((entry) => entry.key === key)
      return response.end(JSON.stringify(found.map(({ what }) => ({ id: what }))))
    }
    const isReplay = asked.kind === 'keyed' && books.some((entry) => entry.key === asked.key)
    if (isReplay) receiver.replays.push(asked.what)
    else books.push(asked)
    if (fault === 'lose') response.destroy()
    else if (fault !== 'stall') response.end(JSON.stringify({ id: asked.what }))
  })
  return receiver
}

async function openSubscriber() {
  const subscriber = { accepted: [], refused: [], isDown: false }
  subscriber.url = await listen(async (request, response) => {
    const delivery = { headers: request.headers, body: await text(request) }
    subscriber[subscriber.isDown ? 'refused' : 'accepted'].push(delivery)
    response.writeHead(subscriber.isDown ? 503 : 200).end()
  })
  return subscriber
}

/** An engine and a server with no worker yet. `setClock` comes before anything reads the time. */
export async function openWorld(storage, setClock, books = []) {
  const receiver = await openReceiver(books)
  const subscriber = await openSubscriber()
  const smtp = await mailServer()
  const errors = []
  const options = { ...storage, ...userCode(receiver.url), onError: (error) => errors.push(error) }
  const core = await Core.open(options, () => openDriver(storage.database))
  onTestFinished(() => core.close())
  await setClock(core.database)
  const engine = engineOf(core)
  const served = await serve(engine, {
    modules: [journeys({ smtpUrl: smtp.url }), documents({ processes: 1 })],
    secret: 'the-secret-of-the-fixture',
    publicUrl: PUBLIC_URL,
  })
  const list = async (path) => (await served.api.ok('GET', path)).items
  return { ...served, core, engine, receiver, subscriber, smtp, errors, list }
}
