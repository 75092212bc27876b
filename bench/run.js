// npm run bench [NAME...], with the names of `benchmarks` below. The method is in docs/performance.md.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { cpus } from 'node:os'
import { SHAPES } from './cases/lists-seed.js'
import { inFreshDatabase, server } from './database.js'
import { report } from './invoices/report.js'
import { verdict } from './verdict.js'

const ROUNDS = 3
const { url, version } = await server()

function measure(name, settings) {
  return inFreshDatabase(url, async (database) => {
    const program = new URL('case.js', import.meta.url)
    const child = fork(program, [name, database, JSON.stringify(settings)], {
      execArgv: ['--expose-gc'],
    })
    let figure
    child.on('message', (message) => {
      figure = message
    })
    const [code] = await once(child, 'close')
    if (code !== 0) throw new Error(`The case ${name} failed.`)
    return figure
  })
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const whole = (value) => Math.round(value).toLocaleString('en')
const spread = (values) =>
  `${whole(median(values))} (${whole(Math.min(...values))} to ${whole(Math.max(...values))})`

const benchmarks = {
  async steps() {
    console.log('Three-step runs a second, start and result included')
    const engines = [
      { label: 'Certeza', name: 'steps-certeza', rates: [] },
      { label: 'DBOS', name: 'steps-dbos', rates: [] },
    ]
    // Each engine is measured with the number of callers that suits it best.
    for (const engine of engines) {
      const trials = []
      for (const callers of [20, 100, 500])
        trials.push({ callers, rate: await measure(engine.name, { callers }) })
      console.log(
        `  ${engine.label} trials: ${trials.map(({ callers, rate }) => `${whole(rate)} with ${callers} callers`).join(', ')}`,
      )
      engine.callers = trials.toSorted((a, b) => b.rate - a.rate)[0].callers
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const { name, callers, rates } of engines) rates.push(await measure(name, { callers }))
    }
    for (const { label, callers, rates } of engines)
      console.log(`  ${label} with ${callers} callers: ${spread(rates)}`)
    const ratio = median(engines[0].rates) / median(engines[1].rates)
    verdict(`${ratio.toFixed(1)} times DBOS`, ratio >= 15, 'at least 15')
  },

  async children() {
    console.log('Milliseconds for one parent and its children')
    const rounds = []
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await measure('children', { counts: [1000, 10_000] }))
    const [small, large] = [0, 1].map((index) => rounds.map((times) => times[index]))
    console.log(`  1,000 children: ${spread(small)}\n  10,000 children: ${spread(large)}`)
    const ratio = median(large) / median(small)
    verdict(`${ratio.toFixed(1)} times the cost`, ratio <= 12, 'at most 12')
  },

  async waiting() {
    console.log("A worker's live heap, in kB")
    const [before, after] = await measure('waiting', { counts: [10_000, 110_000] })
    console.log(
      `  10,000 runs waiting: ${whole(before / 1000)}\n  110,000 runs waiting: ${whole(after / 1000)}`,
    )
    verdict(`${(after / before).toFixed(2)} times the heap`, after / before <= 1.05, 'at most 1.05')
  },

  async journeys() {
    console.log('Mails a second at a server on loopback')
    const labels = {
      journeys: 'Enrollments, from events sent over HTTP',
      sender: "Certeza's mail sender with no engine",
      nodemailer: "Nodemailer's pool",
    }
    const rates = { journeys: [], sender: [], nodemailer: [] }
    for (let round = 0; round < ROUNDS; round++) {
      for (const sender in rates)
        rates[sender].push(await measure('journeys', { sender, count: 5000 }))
    }
    for (const sender in rates) console.log(`  ${labels[sender]}: ${spread(rates[sender])}`)
    const ratio = median(rates.journeys) / Math.max(median(rates.sender), median(rates.nodemailer))
    verdict(`${ratio.toFixed(2)} of the faster with no engine`, ratio >= 0.5, 'at least 0.5')

    const guest = await measure('journeys', { sender: 'journeys', count: 10_000, neighbour: true })
    console.log(
      `  With ${whole(guest.queued)} of one group's mails queued, which took ${whole(guest.burstMs)} ms, ` +
        `another group's took ${whole(guest.ms)} ms`,
    )
    const share = guest.overtook / guest.queued
    verdict(`${whole(guest.overtook)} of them went first`, share <= 0.1, 'at most a tenth')
  },

  async imports() {
    console.log('A server that imports 100,000 reservations, in one round')
    const { idle, peak, seconds, slowestMs } = await measure('imports', { rows: 100_000 })
    console.log(
      `  ${whole(seconds)} s; the slowest of another tenant's reads took ${whole(slowestMs)} ms`,
    )
    const grown = (peak - idle) / 1e6
    verdict(
      `${whole(grown)} MB over the ${whole(idle / 1e6)} MB when idle`,
      grown < 300,
      'under 300',
    )
  },

  async extraction() {
    for (const [set, title] of Object.entries({ tuning: 'Tuning', 'held-out': 'Held out' })) {
      for (const form of ['text', 'scan'])
        report(title, form, await measure('extraction', { set, form }), verdict)
    }
  },

  async lists() {
    const counts = [10_000, Number(process.env.CERTEZA_BENCH_RUNS ?? 1_000_000)]
    for (const [shape, { title }] of Object.entries(SHAPES)) {
      console.log(`Milliseconds (and items) with ${counts.map(whole).join(' and ')} runs ${title}`)
      const rows = await measure('lists', { shape, counts })
      const cell = ({ ms, items }) => `${ms.toFixed(1)}${items === undefined ? '' : ` (${items})`}`
      for (const { label, small, large, ratio } of rows) {
        const cells = [cell(small), cell(large), ratio.toFixed(2)].map((text) => text.padStart(12))
        console.log(`  ${label.padEnd(52)}${cells.join('')}`)
      }
      const [worst] = rows.toSorted((a, b) => b.ratio - a.ratio)
      verdict(
        `At worst ${worst.ratio.toFixed(1)} times, for ${worst.label}`,
        worst.ratio <= 3,
        'at most 3',
      )
    }
  },
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)
const unknown = chosen.find((name) => !Object.hasOwn(benchmarks, name))
if (unknown)
  throw new Error(
    `There is no benchmark "${unknown}". Choose from ${Object.keys(benchmarks).join(', ')}.`,
  )
console.log(
  `Node ${process.versions.node}, PostgreSQL ${version} with fsync on, ${cpus().length} × ${cpus()[0].model}`,
)
console.log(`Figures are medians of ${ROUNDS} rounds, with their range.`)
for (const name of chosen) {
  console.log()
  await benchmarks[name]()
}
