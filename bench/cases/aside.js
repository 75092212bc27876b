import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const program = fileURLToPath(import.meta.url)

/** Opens one of the bench's modules in a process of its own. Gives its `url` and its `close`. */
export async function aside(path, options = {}, execPath = process.execPath) {
  const child = fork(program, [path, JSON.stringify(options)], { execPath, execArgv: [] })
  const ended = once(child, 'exit')
  const said = () =>
    Promise.race([
      once(child, 'message').then(([message]) => message),
      ended.then(() => Promise.reject(new Error(`${path} ended early.`))),
    ])
  const { url } = await said()
  return {
    url,
    async close() {
      child.send('close')
      const { answer } = await said()
      child.disconnect()
      await ended
      return answer
    },
  }
}

if (process.argv[1] === program) {
  process.on('disconnect', () => process.exit())
  const { default: open } = await import(`../${process.argv[2]}`)
  const { url, close } = await open(JSON.parse(process.argv[3]))
  process.on('message', async () => process.send({ answer: await close() }))
  process.send({ url })
}
