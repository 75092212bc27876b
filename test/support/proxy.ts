import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'
import { postgresUrl } from './engine.ts'

// PostgreSQL ends each answer with ReadyForQuery. Its last byte is I outside a transaction.
const READY = 'Z\0\0\0\x05'

/** A TCP proxy in front of a server, by default the test PostgreSQL. It fails the way that networks do. */
export async function openProxy(url = postgresUrl) {
  let target = new URL(url)
  const links = new Set()
  const traps = new Set()
  let state = 'up'
  let answers = 0
  let deaf = false

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    if (state === 'down') return client.resetAndDestroy()
    const upstream = connect({ host: target.hostname, port: +target.port || 5432, noDelay: true })
    const sockets = [client, upstream]
    const cut = () => {
      links.delete(link)
      for (const socket of sockets) socket.destroy()
    }
    const link = { sockets, cut, listens: false, sprung: undefined }
    links.add(link)
    for (const socket of sockets) {
      socket.on('error', cut).on('end', () => state === 'stalled' || cut())
    }
    client.on('data', (chunk) => {
      const text = chunk.toString('latin1')
      link.listens ||= text.includes('LISTEN ')
      if (link.listens && deaf) return cut()
      link.sprung ??= [...traps].find(({ pattern }) => pattern.test(text))
      traps.delete(link.sprung)
      upstream.write(chunk)
    })
    upstream.on('data', (chunk) => {
      const text = chunk.toString('latin1')
      answers += text.split(READY).length - 1
      if (!link.sprung || !text.endsWith(`${READY}I`)) return client.write(chunk)
      cut()
      link.sprung.resolve()
    })
    if (state === 'stalled') for (const socket of sockets) socket.pause()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  function down() {
    state = 'down'
    for (const { cut } of links) cut()
  }
  onTestFinished(() => {
    down()
    server.close()
  })

  return {
    url: Object.assign(new URL(target), { host: `127.0.0.1:${server.address().port}` }).href,
    /** Cuts every connection and resets new ones. */
    down,
    /** Cuts every connection, and takes new ones to another server. */
    pointAt(other) {
      target = new URL(other)
      for (const { cut } of links) cut()
    },
    /** Carries nothing either way, and closes nothing. */
    stall() {
      state = 'stalled'
      for (const { sockets } of links) for (const socket of sockets) socket.pause()
    },
    up() {
      state = 'up'
      for (const { sockets } of links) for (const socket of sockets) socket.resume()
    },
    /** Lets the next statement that matches commit, and cuts its connection instead of saying so. */
    cutAcknowledgement: (pattern) => new Promise((resolve) => traps.add({ pattern, resolve })),
    /** From now on, a connection that tries to LISTEN is cut. */
    refuseListeners() {
      deaf = true
    },
    listeners: () => [...links].filter(({ listens }) => listens).length,
    /** How many round trips the server has answered. */
    answers: () => answers,
  }
}
