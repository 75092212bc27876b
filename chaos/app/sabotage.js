// The two faults that can only be made from inside a process, on the harness's word.
import { Socket } from 'node:net'

const TrueDate = Date
let skewMs = 0
const now = () => TrueDate.now() + skewMs

globalThis.Date = new Proxy(TrueDate, {
  construct: (_, given, target) =>
    Reflect.construct(TrueDate, given.length > 0 ? given : [now()], target),
  get: (_, name) => (name === 'now' ? now : TrueDate[name]),
})

/** Stops the process after the engine's last check, with the request not yet on the socket. */
function freezeBefore(requestLine) {
  const { write } = Socket.prototype
  Socket.prototype.write = function (chunk, ...rest) {
    if (typeof chunk === 'string' && chunk.startsWith(requestLine)) {
      Socket.prototype.write = write
      process.send('freezing')
      process.kill(process.pid, 'SIGSTOP')
    }
    return write.call(this, chunk, ...rest)
  }
}

process.on('message', (order) => {
  if ('skewMs' in order) skewMs = order.skewMs
  else freezeBefore(order.freezeBefore)
})
process.on('disconnect', () => process.exit(1))
