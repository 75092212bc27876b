import { once } from 'node:events'
import { connect, createServer } from 'node:net'

// PostgreSQL ends each answer with ReadyForQuery. Its last byte is I outside a transaction.
const READY_OUTSIDE = 'Z\0\0\0\x05I'

/** One process's way to PostgreSQL. `onStatement(text, link)` hears what it has just sent. */
export async function openLine(port, onStatement) {
  const links = new Set()
  let stalled = false

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port, noDelay: true })
    const sockets = [client, upstream]
    let awaited
    const link = {
      sockets,
      cut() {
        links.delete(link)
        for (const socket of sockets) socket.destroy()
        awaited?.resolve(false)
      },
      /** Whether what was sent commits. With `thenCut`, it cuts instead of saying so. */
      commits({ thenCut = false } = {}) {
        const earlier = awaited
        return new Promise((resolve) => {
          const both = (committed) => {
            earlier?.resolve(committed)
            resolve(committed)
          }
          awaited = { resolve: both, thenCut: thenCut || earlier?.thenCut }
        })
      },
    }
    links.add(link)
    for (const socket of sockets) socket.on('error', link.cut).on('end', link.cut)
    client.on('data', (chunk) => {
      upstream.write(chunk)
      onStatement(chunk.toString('latin1'), link)
    })
    upstream.on('data', (chunk) => {
      const text = awaited && chunk.toString('latin1')
      if (text?.endsWith(READY_OUTSIDE)) {
        awaited.resolve(!/SERROR\0|ROLLBACK\0/.test(text))
        if (awaited.thenCut) return link.cut()
        awaited = undefined
      }
      client.write(chunk)
    })
    if (stalled) for (const socket of sockets) socket.pause()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `postgres://postgres@127.0.0.1:${server.address().port}/postgres`,
    cut() {
      for (const link of links) link.cut()
    },
    /** While it is stalled it carries nothing and closes nothing. What was sent arrives later. */
    stall(on) {
      stalled = on
      for (const { sockets } of links)
        for (const socket of sockets) socket[on ? 'pause' : 'resume']()
    },
  }
}
