import { prepareValue } from 'pg/lib/utils.js'
import { parserOf } from '../parsers.ts'
import type { Parameter, Table } from './messages.ts'

export function toParameter(value: unknown): Parameter {
  const prepared = prepareValue(value)
  // PGlite miscounts the bytes of a lone surrogate, which pg sends as U+FFFD.
  if (typeof prepared === 'string') return prepared.toWellFormed()
  // A view would take its whole backing buffer to the other thread.
  return prepared && new Uint8Array(prepared)
}

export function toRows<Row>({ columns, rows }: Table): Row[] {
  const readers = columns.map(([name, type]) => ({ name, parse: parserOf(type) }))
  return rows.map((cells) => {
    const entries = readers.map(({ name, parse }, index) => {
      const text = cells[index]
      return [name, typeof text === 'string' ? parse(text) : null]
    })
    return Object.fromEntries(entries)
  })
}
