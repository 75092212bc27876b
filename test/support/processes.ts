import { fork } from 'node:child_process'
import { once } from 'node:events'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { postgresUrl } from './engine.ts'
import { listen } from './listen.ts'

/**
 * A real Node process with an engine and a worker, built from dist/ and killed after the test.
 * `fixture` is the URL of a plain JavaScript module that exports `workflows`, and optionally
 * `effects` and `main(engine, worker)`. The other options (`schema`, say) go to createEngine.
 */
export function spawnWorker(fixture, { concurrency, lease, witness, env, ...options }) {
  const setting = {
    fixture: String(fixture),
    engine: { database: postgresUrl, ...options },
    work: { concurrency, lease },
  }
  const child = fork(new URL('worker-process.js', import.meta.url), [JSON.stringify(setting)], {
    env: { ...process.env, WITNESS: witness?.url, ...env },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  let stderr = ''
  child.stderr.on('data', (text) => {
    stderr += text
  })
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal }))
  const ready = new Promise((resolve, reject) => {
    child.once('message', () => resolve())
    void exited.then(() => reject(new Error(`The worker ended before it was ready.\n${stderr}`)))
  })
  ready.catch(() => {})
  const end = (signal) => {
    child.kill(signal)
    return exited
  }
  onTestFinished(() => end('SIGKILL'))
  return {
    pid: child.pid,
    /** Resolves once its worker is running. */
    ready,
    /** Resolves with `{ code, signal }`. */
    exited,
    stderr: () => stderr,
    kill: () => end('SIGKILL'),
    /** It closes its engine, and then has to exit by itself. */
    stop: () => end('SIGTERM'),
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
  }
}

/**
 * A receiver on loopback that keeps what fixtures `report` (report.js), so that tests count there.
 * A report is kept on arrival; its reply is what `answer(report)` gives, whenever that resolves.
 */
export async function openWitness(answer = (_report) => {}) {
  const reports = []
  const url = await listen(async (request, response) => {
    const report = await json(request).catch(() => undefined)
    if (!report) return
    reports.push(report)
    response.end(JSON.stringify((await answer(report)) ?? null))
  })
  const seen = (name) => reports.filter((report) => report.name === name)
  return {
    url,
    /** All of them, in order of arrival. */
    reports,
    /** The reports of that name so far, each `{ name, pid, ...data }`. */
    seen,
    /** Waits for the `count`th report of that name, and gives it. */
    async until(name, count = 1) {
      await expect.poll(() => seen(name).length).toBeGreaterThanOrEqual(count)
      return seen(name)[count - 1]
    },
  }
}
