import { defineTexts } from '../../../../ui/index.ts'
import { en as sharedEn } from '../../texts/en.ts'
import { t as shared } from '../../texts/index.ts'
import type { Step } from '../model/types.ts'
import { en } from './en.ts'
import { es } from './es.ts'
import { termsEn } from './terms-en.ts'
import { termsEs } from './terms-es.ts'

export const t = defineTexts('builder', { en: { ...en, ...termsEn }, es: { ...es, ...termsEs } })

type Terms = keyof typeof termsEn

/** The words for one of the API's names, or the name itself if it is the hotel's own. */
export function term(group: Terms, name: string): string {
  // A dot in a key would be read as a level.
  const key = name.replaceAll('.', '_')
  return Object.hasOwn(termsEn[group], key) ? t(`${group}.${key}` as Parameters<typeof t>[0]) : name
}

export const typeName = (type: Step['type']): string => shared(`type.${type}`)

export const EVENTS = Object.keys(sharedEn.event).map((key) => key.replace('_', '.'))
export const STATUSES = Object.keys(sharedEn.stay)
