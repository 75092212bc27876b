// npm run bench [NAME...], with the names of the files in suites/. The method is in docs/performance.md.
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'

const names = readdirSync(new URL('suites', import.meta.url)).map((file) => file.split('.')[0])
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names
const unknown = chosen.find((name) => !names.includes(name))
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${names.join(', ')}.`)

const { ROUNDS, version } = await import('./measure.js')
console.log(
  `Node ${process.versions.node}, PostgreSQL ${version} with fsync on, ${cpus().length} × ${cpus()[0].model}`,
)
console.log(`Figures are medians of ${ROUNDS} rounds, with their range.`)
for (const name of chosen) {
  console.log()
  await (await import(`./suites/${name}.js`)).default()
}
