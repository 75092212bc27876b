// Scores the tuning layouts, and never the held-out ones.
// node bench/invoices/tune.js [--text] [--misses] [--only NAME] [--fresh] [--save FOLDER]
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { verdict } from '../verdict.js'
import { describeMiss, report } from './report.js'
import { scan } from './scan.js'
import { tuningInvoices } from './tuning.js'

const CACHE = fileURLToPath(new URL('../../node_modules/.cache/invoices', import.meta.url))
const flag = { type: 'boolean' }
const { values } = parseArgs({
  options: {
    text: flag,
    misses: flag,
    fresh: flag,
    only: { type: 'string' },
    save: { type: 'string' },
  },
})

async function* chosen() {
  for await (const invoice of tuningInvoices()) {
    if (invoice.name.includes(values.only ?? '')) yield invoice
  }
}

if (values.save) {
  await mkdir(values.save, { recursive: true })
  for await (const { name, pdf, scanner } of chosen()) {
    await writeFile(join(values.save, `${name}.pdf`), pdf)
    if (scanner && !values.text)
      await writeFile(join(values.save, `${name}-scan.pdf`), await scan(pdf, scanner))
  }
} else {
  const { score, tally } = await import('./score.js')
  if (values.fresh) await rm(CACHE, { recursive: true, force: true })
  for (const form of values.text ? ['text'] : ['text', 'scan']) {
    const results = await score(chosen(), form, CACHE)
    const misses = values.misses ? results.filter(({ outcome }) => outcome !== 'right') : []
    for (const line of misses.map(describeMiss).sort()) console.log(line)
    report('Tuning', form, tally(results), verdict)
  }
}
