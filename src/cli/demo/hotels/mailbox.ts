import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import PostalMime from 'postal-mime'
import { SMTPServer, type SMTPServerDataStream } from 'smtp-server'

export interface Mail {
  id: string
  from: string
  to: string
  subject: string
  text: string
  html: string
  at: Date
}

export interface Mailbox {
  url: string
  /** Newest first. */
  mails: Mail[]
  close(): Promise<void>
}

const MOST_KEPT = 2000

/** A real mail server on loopback, which keeps what it is given and passes nothing on. */
export async function openMailbox(): Promise<Mailbox> {
  const mails: Mail[] = []
  let count = 0

  async function keep(stream: SMTPServerDataStream, to: string): Promise<void> {
    const mail = await PostalMime.parse(Buffer.concat(await stream.toArray()))
    const { from, subject = '', text = '', html = '' } = mail
    const sender = from?.name || from?.address || ''
    mails.unshift({ id: String(++count), from: sender, to, subject, text, html, at: new Date() })
    mails.splice(MOST_KEPT)
  }

  const server = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData(stream, { envelope }, done) {
      keep(stream, envelope.rcptTo.map(({ address }) => address).join()).then(() => done(), done)
    },
  })
  // A sender that hangs up is its own business.
  server.on('error', () => {})
  const socket = server.listen(0, '127.0.0.1')
  await once(socket, 'listening')
  return {
    url: `smtp://127.0.0.1:${(socket.address() as AddressInfo).port}`,
    mails,
    close: () => new Promise((resolve) => server.close(resolve)),
  }
}
