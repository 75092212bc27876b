import type { Field } from '../../model/pipeline.ts'
import { findAmounts } from './amounts.ts'
import { findDates } from './dates.ts'
import type { Found, Setting } from './found.ts'
import { findIds, type IdType } from './ids.ts'
import { findNumbers } from './numbers.ts'

export type ValueType = Exclude<Field['type'], 'text'>

const AS_DIGIT: Record<string, string> = { O: '0', o: '0', I: '1', l: '1' }

export function isId(type: Field['type']): type is IdType {
  return type === 'curp' || type === 'rfc' || type === 'clabe'
}

/** The values of a type in a plain text, in their order. */
export function findValues(type: ValueType, text: string, setting: Setting): Found[] {
  if (!/\d/.test(text)) return []
  if (isId(type)) return findIds(text, type)
  const find = { date: findDates, money: findAmounts, number: findNumbers }[type]
  if (!setting.scanned) return find(text, setting)
  const mended = text.replace(/(?<![\p{L}\d])[\dOoIl][\dOoIl.,/-]*(?![\p{L}\d])/gu, (word) =>
    /\d.*\d/.test(word) ? word.replace(/[OoIl]/g, (letter) => AS_DIGIT[letter] ?? letter) : word,
  )
  return find(mended, setting).map((found) => {
    const same = mended.slice(found.start, found.end) === text.slice(found.start, found.end)
    return same ? found : { ...found, confidence: found.confidence * 0.85 }
  })
}
