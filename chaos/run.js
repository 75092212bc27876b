import { Command, InvalidArgumentError, Option } from 'commander'
import { violationsIn } from './check/check.js'
import { FAULTS } from './faults/kinds.js'
import { report } from './report.js'
import { plannedMs, trial } from './trial.js'
import { SAFEGUARDS } from './world/build.js'

const [PASSED, VIOLATED, BROKEN] = [0, 1, 2]

const atLeast = (least) => (text) => {
  if (/^\d{1,7}$/.test(text) && Number(text) >= least) return Number(text)
  throw new InvalidArgumentError(`Give a whole number from ${least} to 9999999.`)
}

const options = new Command('npm run chaos --')
  .description("Runs Certeza under faults, and checks it against the receivers' own records.")
  .option('--seed <text>', 'fixes the work and the order of the faults', `${Date.now() % 1e6}`)
  .option('--runs <count>', 'how many runs, at least', atLeast(200), 5000)
  .option('--faults <count>', 'how many faults', atLeast(1), 50)
  .addOption(new Option('--only <kinds...>', 'these faults alone').choices(Object.keys(FAULTS)))
  .addOption(
    new Option('--without <safeguard>', 'takes it out of a copy of the build').choices(
      Object.keys(SAFEGUARDS),
    ),
  )
  .option('--keep', 'keeps the logs and the database')
  .exitOverride(({ exitCode }) => process.exit(exitCode && BROKEN))
  .parse()
  .opts()

const undoings = []
let ending = false
async function end(code, why) {
  if (ending) return
  ending = true
  if (why) console.error(why)
  while (undoings.length > 0) await Promise.resolve().then(undoings.pop()).catch(console.error)
  process.stdout.write('', () => process.exit(code))
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end(130))
process.on('uncaughtException', (error) => void end(BROKEN, error))
const limitMs = 4 * plannedMs(options) + 300_000
setTimeout(end, limitMs, BROKEN, `It did not finish within ${Math.round(limitMs / 1000)} s.`)

const tell = (news) => console.log(`${`${Math.round(process.uptime())}`.padStart(5)} s  ${news}`)
tell(`Seed ${options.seed}${options.without ? `, without ${options.without}` : ''}`)
const evidence = await trial(options, (undo) => undoings.push(undo), tell)
const violations = violationsIn(evidence)
tell('Checked')
report(evidence, violations)
await end(violations.length > 0 ? VIOLATED : PASSED)
