import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** Safeguards that `--without` takes out of the copy, to show that the checks notice. */
export const SAFEGUARDS = {
  // A run's former owner may still write for it. Every such write goes through this one test.
  fencing: {
    file: 'dist/engine/queue/own.js',
    find: / AND fence = \(job\.value->'fence'\)::int/g,
    put: '',
  },
  // An attempt is on record only together with its answer, as if it were written afterwards.
  'write-ahead': {
    file: 'dist/engine/effects/record.js',
    find: /note\(record, \{[^}]*error: INTERRUPTED \}\)/g,
    put: 'record.ledger = record.ledger.filter((event) => event.attempt !== attempt)',
  },
}

/** Copies the built package and the application into `folder`, where no rebuild can change them. */
export function copyBuild(folder, without) {
  for (const name of ['dist', 'package.json', 'chaos/app', 'chaos/terms.js'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
  if (without) remove(folder, without, SAFEGUARDS[without])
}

function remove(folder, name, { file, find, put }) {
  const code = readFileSync(join(folder, file), 'utf8')
  const places = code.match(find)?.length ?? 0
  if (places !== 1) {
    throw new Error(
      `The patch that removes ${name} no longer applies: ${file} has ${find} ${places} times, ` +
        'not once. Update it in chaos/world/build.js.',
    )
  }
  writeFileSync(join(folder, file), code.replace(find, put))
}
