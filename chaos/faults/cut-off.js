import { next } from './aim.js'

/**
 * Holds back a worker's write of the quote that it has `asked` for until another worker is in the
 * same step, and then lets it reach PostgreSQL first. Nothing but the fence keeps it off the record.
 */
export async function cutOff({ traffic, carriers }, { name, line }, asked) {
  let release
  const hold = new Promise((resolve) => {
    release = resolve
  })
  const isSuccessor = ({ kind, parcel, sender, madeAt }) =>
    kind === 'quote' && parcel === asked.parcel && sender !== name && madeAt > asked.madeAt
  const keepWaiting = (request) => {
    if (isSuccessor(request)) request.hold = hold
  }
  const isStaleWrite = ({ sender, text }) =>
    sender === name && text.includes('append_entries') && text.includes(asked.id)

  line.stall(true)
  traffic.on('request', keepWaiting)
  const succeeded = await next(traffic, 'request', isSuccessor)
  line.stall(false)
  let landing = false
  if (succeeded) {
    carriers.staleQuotes.add(asked.id)
    await next(traffic, 'statement', isStaleWrite, ({ link }) => {
      landing = link.commits()
    })
  }
  const landed = await landing
  traffic.off('request', keepWaiting)
  release()
  return landed
}
