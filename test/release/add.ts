// npm run surface: adds to the lists what has become public. It removes nothing, and records no break.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { compare, withLines } from './facts.ts'
import { fileOf, LISTS, readList, root } from './lists.ts'

for (const [name, read] of Object.entries(LISTS)) {
  const list = readList(name)
  const { broken, unlisted } = compare(list, await read())
  if (broken.length > 0) {
    console.error(
      `${fileOf(name)} is unchanged, as these would break users:\n  ${broken.join('\n  ')}`,
    )
    process.exitCode = 1
    continue
  }
  const path = join(root, fileOf(name))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, withLines(list, unlisted))
  console.log(`${fileOf(name)}: ${unlisted.length} added`)
}
