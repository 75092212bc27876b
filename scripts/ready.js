// Makes a fresh clone runnable: installs and builds whatever is older than what it is made from.
import { execSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
const run = (command) => execSync(command, { stdio: 'inherit' })

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund')
}
run('npm run --silent build:server')

const sources = readdirSync('console', { recursive: true })
  .filter((path) => !path.endsWith('.d.ts'))
  .map((path) => `console/${path}`)
const builtAt = changedAt('dist/console/index.html')
if (['package-lock.json', ...sources].some((path) => changedAt(path) > builtAt)) {
  run('npm run --silent build:console')
}
