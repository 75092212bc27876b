import { once } from 'node:events'
import { buffer } from 'node:stream/consumers'
import PostalMime from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { onTestFinished } from 'vitest'

/**
 * A real mail server on loopback, closed after the test. `mails` holds what it has accepted, each
 * as `{ from, to, subject, text, html, messageId, headers, raw, user, secure }`.
 *
 * `fault({ from, to, attempt })`, which can also be set later, says what befalls a mail. `attempt`
 * counts the times that the server has been given this recipient, from 1.
 *
 *   550, 451, …                 refuses the recipient with this code, repeating the address
 *   { sender: 550 }             refuses the sender (`to` is not known yet)
 *   { message: 554 }            reads the message and refuses it, repeating its subject
 *   'drop before data'          drops the line on hearing the recipient
 *   'stall before data'         hears the recipient and says nothing until `release()`
 *   'accept and drop'           keeps the mail and drops the line instead of answering
 *   'accept and stall'          keeps the mail and says nothing until `release()`
 *
 * `login: { user, pass }` makes it ask for one, and `url` then holds it. Other options go to
 * smtp-server; with a `key` and `cert` it offers STARTTLS.
 */
export async function mailServer({ fault, login, ...options } = {}) {
  const sockets = new Map()
  const attempts = new Map()
  const held = []
  const drop = (session) => sockets.get(session.remotePort)?.destroy()
  const refusal = (responseCode, text) => Object.assign(new Error(text), { responseCode })

  const server = new SMTPServer({
    disableReverseLookup: true,
    authOptional: !login,
    allowInsecureAuth: true,
    disabledCommands: options.key ? [] : ['STARTTLS'],
    closeTimeout: 1,
    ...options,
    onAuth({ username, password }, _, done) {
      if (username === login?.user && password === login?.pass) done(null, { user: username })
      else done(refusal(535, `5.7.8 No user ${username} with the password ${password}`))
    },
    onMailFrom({ address }, _, done) {
      const code = stand.fault?.({ from: address })?.sender
      done(code && refusal(code, `5.7.1 ${address} is not a verified sender`))
    },
    onRcptTo({ address: to }, session, done) {
      attempts.set(to, (attempts.get(to) ?? 0) + 1)
      const from = session.envelope.mailFrom.address
      const now = stand.fault?.({ from, to, attempt: attempts.get(to) })
      session.fault = now
      if (now === 'drop before data') drop(session)
      else if (now === 'stall before data') held.push(done)
      else if (typeof now === 'number') done(refusal(now, `${String(now)[0]}.1.1 <${to}> refused`))
      else done()
    },
    async onData(stream, session, done) {
      const raw = await buffer(stream).catch(() => undefined)
      if (!raw) return
      const { subject, text, html, messageId, headers } = await PostalMime.parse(raw)
      const { fault: now, envelope, user, secure } = session
      if (now?.message) return done(refusal(now.message, `"${subject}" looks like spam`))
      stand.mails.push({
        ...{ from: envelope.mailFrom.address, to: envelope.rcptTo.map((to) => to.address).join() },
        ...{ subject, text, html, messageId, user, secure, raw: raw.toString() },
        headers: Object.fromEntries(headers.map(({ key, value }) => [key, value])),
      })
      if (now === 'accept and drop') drop(session)
      else if (now === 'accept and stall') held.push(done)
      else done()
    },
  })
  // Clients drop the line on purpose.
  server.on('error', () => {})
  server.server.on('connection', (socket) => {
    stand.connections++
    sockets.set(socket.remotePort, socket.setNoDelay(true))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.server.address()
  const user = login ? `${encodeURIComponent(login.user)}:${encodeURIComponent(login.pass)}@` : ''

  const stand = {
    url: `${options.secure ? 'smtps' : 'smtp'}://${user}127.0.0.1:${port}`,
    port,
    fault,
    mails: [],
    connections: 0,
    to: (address) => stand.mails.filter((mail) => mail.to === address),
    /** How many mails are stalled now. */
    stalled: () => held.length,
    release() {
      for (const done of held.splice(0)) done()
    },
    dropConnections() {
      for (const socket of sockets.values()) socket.destroy()
    },
  }
  onTestFinished(() => {
    stand.dropConnections()
    return new Promise((resolve) => server.close(resolve))
  })
  return stand
}
