import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { SMTPServer } from 'smtp-server'
import { TIMEOUT_MS, trueMs } from '../terms.js'

/** A mail server with a port for each sender. It tells `traffic` of each mail, as the carriers do. */
export function openMail(traffic) {
  const mails = []
  const byKey = new Map()
  const putOff = new Set()

  /** Resolves with the SMTP error to answer with, `null` to accept, or 'hang up'. */
  async function receive(raw, to, sender) {
    const [, key] = raw.match(/^Message-ID:\s+<([^@]+)@/im)
    const [, step] = raw.match(/^Subject: (\w+)/m)
    const arrival = { kind: 'mail', sender, at: trueMs() }
    traffic.emit('request', arrival)
    const { trouble } = arrival
    if (trouble === 'lose request') return 'hang up'
    // Once for each mail: the third attempt would come minutes later.
    if (trouble === 'refuse' && !putOff.has(key)) {
      putOff.add(key)
      return Object.assign(new Error('Try again later'), { responseCode: 451 })
    }
    const mail = { id: raw.match(/^Message-ID:\s+(\S+)/im)[1], key, to, step, arrival }
    mails.push(mail)
    byKey.set(key, [...(byKey.get(key) ?? []), mail])
    await sleep(trouble === 'delay' ? 1.5 * TIMEOUT_MS : 5)
    return trouble === 'lose reply' ? 'hang up' : null
  }

  async function urlFor(sender) {
    const sockets = new Map()
    const server = new SMTPServer({
      disabledCommands: ['STARTTLS', 'AUTH'],
      disableReverseLookup: true,
      async onData(stream, { envelope, remotePort }, done) {
        const raw = await text(stream).catch(() => undefined)
        const answer = raw ? await receive(raw, envelope.rcptTo[0].address, sender) : 'hang up'
        if (answer === 'hang up') sockets.get(remotePort).destroy()
        else done(answer)
      },
    })
    // Senders are killed in mid-sentence.
    server.on('error', () => {})
    server.server.on('connection', (socket) => sockets.set(socket.remotePort, socket.setNoDelay()))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return `smtp://127.0.0.1:${server.server.address().port}`
  }

  return { mails, byKey, urlFor }
}
