import pg from 'pg'

const {
  BOOL,
  INT4,
  INT8,
  FLOAT8,
  JSON: JSON_TEXT,
  JSONB,
  TEXT,
  TIMESTAMPTZ,
  UUID,
} = pg.types.builtins

// The types that the engine reads do not depend on pg's global parsers, which anyone may change.
export function parserOf(type: number): (text: string) => unknown {
  if (type === INT4 || type === INT8 || type === FLOAT8) return Number
  if (type === JSON_TEXT || type === JSONB) return JSON.parse
  if (type === TIMESTAMPTZ) return (text) => new Date(text)
  if (type === TEXT || type === UUID) return String
  if (type === BOOL) return (text) => text === 't'
  return pg.types.getTypeParser(type)
}
