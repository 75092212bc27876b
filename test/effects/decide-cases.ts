import fc from 'fast-check'

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([word, times]) => Array(times).fill(word)))

/** How much of an allowance is used. Rules break at the edges, so those come often. */
const share = fc.oneof(
  fc.constantFrom(0, 1),
  fc.nat(100).map((percent) => percent / 100),
)

const some = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength, size: 'max' })

const policy = fc.record({
  timeoutMs: fc.constantFrom(100, 300, 2000),
  keyLifetimeMs: fc.constantFrom(undefined, undefined, 500, 1200, 3000, 60_000),
  visibleAfterMs: fc.constantFrom(undefined, 0, 200, 3000),
  lookup: fc.boolean(),
  repeatInDoubt: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 2),
  retry: fc.record({
    attempts: fc.constantFrom(3, 1, 2, 6),
    delayMs: fc.constantFrom(0, 50, 400),
    factor: fc.constantFrom(1, 2),
    maxDelayMs: fc.constant(2000),
  }),
})

/** What becomes of one attempt. */
const request = fc.record({
  receiver: weighted({ performs: 6, unreached: 3, not_started: 1, rejected: 1, deferred: 1 }),
  // `garbled` is an early error that proves nothing, such as a proxy's 502.
  reply: weighted({ arrives: 3, lost: 3, late: 1, garbled: 2 }),
  worker: weighted({ lives: 7, diesBeforeSending: 1, diesAfterSending: 1, losesLease: 1 }),
  travel: share,
  processing: fc.oneof(fc.constant(0), share),
  readLag: share,
  workerLasts: share,
  callbackAfterMs: fc.constantFrom(...Array(8).fill(undefined), 0, 1500),
  retryAfterMs: fc.constantFrom(undefined, 700),
})

const lookup = fc.record({
  fails: weighted({ no: 3, yes: 1 }).map((word) => word === 'yes'),
  losesLease: weighted({ no: 7, yes: 1 }).map((word) => word === 'yes'),
  takes: share,
  readsAt: share,
})

const incident = fc.record({
  kind: weighted({
    deploy: 6,
    recover: 4,
    pause: 2,
    resume: 2,
    cancel: 1,
    investigate: 1,
    abandon: 1,
  }),
  afterMs: fc.oneof(fc.nat(300), fc.nat(3000)),
  /** For a deploy: the fields that it changes. */
  change: fc
    .tuple(policy, fc.subarray(['timeoutMs', 'keyLifetimeMs', 'visibleAfterMs', 'lookup', 'retry']))
    .map(([next, fields]) => Object.fromEntries(fields.map((field) => [field, next[field]]))),
})

/** The whole life of one effect. Once its requests and lookups are used up, all goes well. */
export const cases = fc.record({
  policy,
  requests: some(request, 7),
  lookups: some(lookup, 8),
  incidents: some(incident, 5),
  chance: share,
  /** How long after something falls due a worker gets to it. */
  tardyMs: fc.constantFrom(0, 0, 30, 900),
})

export const HEALTHY_REQUEST = {
  receiver: 'performs',
  reply: 'arrives',
  worker: 'lives',
  travel: 0.1,
  processing: 0,
  readLag: 0,
}

export const HEALTHY_LOOKUP = { takes: 0.1, readsAt: 0.5 }
