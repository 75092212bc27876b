const PATIENCE_MS = 15_000

/**
 * Resolves with the next request or statement that passes `test`, while it is still unanswered, or
 * with undefined if none comes. `atOnce` gets it before anything else can happen.
 */
export function next(traffic, event, test, atOnce) {
  return new Promise((resolve) => {
    const timer = setTimeout(end, PATIENCE_MS)
    function hear(seen) {
      if (!test(seen)) return
      atOnce?.(seen)
      end(seen)
    }
    function end(seen) {
      clearTimeout(timer)
      traffic.off(event, hear)
      resolve(seen)
    }
    traffic.on(event, hear)
  })
}

const isFree = ({ ready, taken }) => ready && !taken

/** One of `hosts` is always spared, so that the work goes on and there is something to hit. */
export const canSpare = (hosts) => hosts.filter(isFree).length > 1

/** Waits for a free one of `hosts` to do `work`, and has `harm` it right then. False if none does. */
export async function strike({ traffic }, hosts, [event, test], harm) {
  const hostOf = ({ sender }) => hosts.find(({ name }) => name === sender)
  const isTarget = (seen) => hostOf(seen) && isFree(hostOf(seen)) && canSpare(hosts) && test(seen)
  let harming
  const seen = await next(traffic, event, isTarget, (seen) => {
    harming = holding(hostOf(seen), (host) => harm(host, seen))
  })
  return seen !== undefined && (await harming) !== false
}

export async function holding(host, work) {
  host.taken = true
  try {
    return await work(host)
  } finally {
    host.taken = false
  }
}

export const freeOf = (hosts) => hosts.filter(isFree)

const shipping = (carrier) => ['request', (request) => request.carrier === carrier]
export const sending = (pattern) => ['statement', ({ text }) => pattern.test(text)]

/** What a worker may be caught doing. */
export const WORK = {
  plain: shipping('plain'),
  mail: ['request', ({ kind }) => kind === 'mail'],
  searchable: shipping('searchable'),
  keyed: ['request', ({ carrier }) => carrier === 'keyed' || carrier === 'limited'],
  quote: ['request', ({ kind }) => kind === 'quote'],
  dossier: sending(/certeza\.(document|dossier)/),
}
