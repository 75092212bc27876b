import pg from 'pg'
import { prepareValue } from 'pg/lib/utils.js'
import type { Parameter, Table } from './messages.ts'

const { BOOL, INT4, INT8, FLOAT8, JSON: JSON_TEXT, JSONB, TIMESTAMPTZ } = pg.types.builtins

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

// The types that the engine reads do not depend on pg's global parsers, which anyone may change.
function parserOf(type: number): (text: string) => unknown {
  if (type === INT4 || type === INT8 || type === FLOAT8) return Number
  if (type === JSON_TEXT || type === JSONB) return JSON.parse
  if (type === TIMESTAMPTZ) return (text) => new Date(text)
  if (type === BOOL) return (text) => text === 't'
  return pg.types.getTypeParser(type)
}
