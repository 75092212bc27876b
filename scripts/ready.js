// Makes a fresh clone runnable: installs and builds whatever is older than what it is made from.
// --installed leaves node_modules alone. --clean starts dist again, without deleted sources' files.
import { execSync } from 'node:child_process'
import { readdirSync, rmSync, statSync } from 'node:fs'

const asked = (flag) => process.argv.includes(flag)
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

function run(doing, command) {
  if (doing) console.error(doing)
  try {
    // All on stderr: the stdout of `npm pack` is the name of its file.
    execSync(command, { stdio: ['inherit', 2, 2] })
  } catch {
    console.error(`"${command}" failed.`)
    process.exit(1)
  }
}

const isOutdated = changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
if (isOutdated && !asked('--installed')) {
  run(
    'Installing the dependencies...',
    'npm ci --include=dev --include=optional --ignore-scripts --no-dry-run --no-audit --no-fund',
  )
}

if (asked('--clean')) rmSync('dist', { recursive: true, force: true })
run(changedAt('dist') ? '' : 'Building Certeza...', 'npm run --silent build:server')

const sources = readdirSync('console', { recursive: true })
  .map((path) => `console/${path}`)
  .filter((path) => !path.endsWith('.d.ts'))
const builtAt = changedAt('dist/console/index.html')
if (['package-lock.json', ...sources].some((path) => changedAt(path) > builtAt)) {
  run('Building the console...', 'npm run --silent build:console')
}
