import { createHash } from 'node:crypto'

/** The same name gives the same choices, whatever else is generated before it. */
export function seeded(name) {
  let count = 0
  const next = () =>
    createHash('sha256').update(`${name}:${count++}`).digest().readUInt32BE() / 2 ** 32
  const int = (least, most) => least + Math.floor(next() * (most - least + 1))
  return {
    int,
    between: (least, most) => least + next() * (most - least),
    chance: (share) => next() < share,
    pick: (items) => items[int(0, items.length - 1)],
    digits: (length) => Array.from({ length }, () => int(0, 9)).join(''),
  }
}
