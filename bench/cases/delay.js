import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** A proxy in front of the database, which holds each of its answers for `delayMs`. */
export default async function open({ direct, delayMs }) {
  const url = new URL(direct)
  const { hostname: host, port } = url
  const later = (work) => setTimeout(work, delayMs)
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host, port: port || 5432, noDelay: true })
    client.pipe(database)
    database.on('data', (bytes) => later(() => client.write(bytes)))
    database.on('close', () => later(() => client.end()))
    for (const socket of [client, database]) socket.on('error', () => database.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  url.host = `127.0.0.1:${server.address().port}`
  return { url: url.href, close: () => {} }
}
