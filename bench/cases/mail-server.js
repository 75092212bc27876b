// The receiver, in a process of its own. It counts by recipient, and answers once a count is reached.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

export async function startMailServer() {
  const child = fork(fileURLToPath(import.meta.url), { execArgv: [] })
  const [port] = await once(child, 'message')
  return {
    url: `smtp://127.0.0.1:${port}`,
    /** Waits for `{ count }` mails in all or for one `{ to }`, and gives the counts at that moment. */
    async until(wanted) {
      child.send(wanted)
      const [counts] = await once(child, 'message')
      if (counts.mails > counts.recipients) throw new Error('A guest got a second copy.')
      return counts
    },
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { SMTPServer } = await import('smtp-server')
  const recipients = new Set()
  let mails = 0
  let wanted
  function check() {
    if (!wanted || !(mails >= wanted.count || recipients.has(wanted.to))) return
    wanted = undefined
    process.send({ mails, recipients: recipients.size })
  }
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    onData(stream, { envelope }, done) {
      stream.resume().once('end', () => {
        mails++
        recipients.add(envelope.rcptTo[0].address)
        done()
        check()
      })
    },
  }).on('error', () => {})
  const socket = server.listen(0, '127.0.0.1', () => process.send(socket.address().port))
  socket.on('connection', (connection) => connection.setNoDelay())
  process.on('disconnect', () => process.exit())
  process.on('message', (message) => {
    wanted = message
    check()
  })
}
