import { setTimeout as sleep } from 'node:timers/promises'
import { LEASE_MS, TIMEOUT_MS, VISIBLE_AFTER_MS } from '../terms.js'
import { freeOf, holding, next, sending, strike, WORK } from './aim.js'
import { cutOff } from './cut-off.js'

const DAY_MS = 86_400_000
const SPELL_MS = 400
const inTurn = (items, turn) => items[turn % items.length]
const workInTurn = (turn) => inTurn(Object.values(WORK), turn)

// The commit of a transaction, and the routines that are one.
const WRITES = [/COMMIT\0/, /begin_effects/, /confirm_effects/, /finish_runs/, /append_entries/]
const WRITE = new RegExp(WRITES.map(({ source }) => source).join('|'))

async function killAndReplace(host) {
  await host.kill()
  await host.start()
}

/** From the next mail or shipment, and for a moment, receivers give every request this trouble. */
const spell =
  (...troubles) =>
  async ({ traffic }, { random, turn }) => {
    const afflict = (request) => {
      request.trouble ??= random.pick(troubles)
    }
    const opener = ({ kind }) => kind === inTurn(['mail', 'shipment'], turn)
    if (!(await next(traffic, 'request', opener, afflict))) return false
    traffic.on('request', afflict)
    await sleep(SPELL_MS)
    traffic.off('request', afflict)
    return true
  }

/**
 * `run` waits for work in flight, does its harm, heals it, and says whether it hit. `share` is how
 * often it comes, `takes` the hosts of which it needs one, and `turn` counts the faults of its kind.
 */
export const FAULTS = {
  'kill-worker': {
    share: 2,
    takes: 'workers',
    run: (world, { turn }) => strike(world, world.workers, workInTurn(turn), killAndReplace),
  },
  'lose-replies': { share: 3, run: spell('lose reply', 'lose reply', 'lose request') },
  'cut-after-commit': {
    share: 9,
    async run({ traffic }, { turn }) {
      const [role, pattern] = inTurn(
        [['api', WRITES[0]], ...WRITES.map((one) => ['worker', one])],
        turn,
      )
      const isWrite = ({ sender, text }) => sender.startsWith(role) && pattern.test(text)
      let cutting = false
      await next(traffic, 'statement', isWrite, ({ link }) => {
        cutting = link.commits({ thenCut: true })
      })
      return cutting
    },
  },
  'freeze-worker': {
    share: 2,
    takes: 'workers',
    run: (world, { random, turn }) =>
      strike(world, world.workers, workInTurn(turn + 1), async (worker) => {
        worker.freeze()
        // Some end before the lease does, and some after.
        await sleep(random.between(0.4, 1.8) * LEASE_MS)
        worker.thaw()
      }),
  },
  'kill-api': {
    share: 1,
    takes: 'apis',
    run: (world) => strike(world, world.apis, sending(WRITES[0]), killAndReplace),
  },
  'delay-replies': { share: 3, run: spell('delay') },
  'skew-clock': {
    share: 5,
    async run({ traffic, workers, apis }, { random }) {
      const hosts = [...freeOf(workers).slice(0, 2), ...freeOf(apis).slice(0, 1)]
      const skewMs = () => random.pick([-1, 1]) * random.pick([600_000, DAY_MS, 400 * DAY_MS])
      // The clocks stay wrong until they are set again, or their process is replaced.
      for (const host of hosts) host.skew(skewMs())
      const isSkewed = (request) => Math.abs(request.skewMs) > 300_000
      return (await next(traffic, 'request', isSkewed)) !== undefined
    },
  },
  'cut-connections': {
    share: 3,
    async run({ traffic, hosts }, { turn }) {
      const cut = ({ sender }) => {
        for (const { name, line } of hosts) if (turn % 2 === 0 || name === sender) line.cut()
      }
      return (await next(traffic, ...sending(WRITE), cut)) !== undefined
    },
  },
  'cut-off-worker': {
    share: 1,
    takes: 'workers',
    run: (world) =>
      strike(world, world.workers, WORK.quote, (worker, asked) => cutOff(world, worker, asked)),
  },
  'refuse-requests': { share: 3, run: spell('refuse') },
  'kill-postgres': {
    share: 1,
    takes: 'postgres',
    async run({ traffic, postgres }, { random }) {
      return holding(postgres, async () => {
        if (!(await next(traffic, ...sending(WRITE)))) return false
        await postgres.kill()
        await sleep(random.pick([0, 0, LEASE_MS]))
        await postgres.start()
        return true
      })
    },
  },
  // The documented edge, which a freeze at a random moment would almost never meet.
  'freeze-at-socket': {
    share: 1,
    takes: 'workers',
    run: ({ workers, postgres }, { random }) =>
      holding(random.pick(freeOf(workers)), async (worker) => {
        await worker.freezeBefore('POST /searchable')
        await sleep(random.between(0.5, 1.2) * (LEASE_MS + TIMEOUT_MS + VISIBLE_AFTER_MS))
        worker.thaw()
        // Only this process knows that it sent late, so it is not killed before it can record that.
        for (let upMs = 0; upMs < 2 * TIMEOUT_MS; upMs = postgres.taken ? 0 : upMs + 100)
          await sleep(100)
        return true
      }),
  },
}
