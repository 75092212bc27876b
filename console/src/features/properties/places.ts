import { language, locale } from '../../ui/index.ts'
import { inOrder } from './data.ts'

export interface Choice {
  value: string
  label: string
}

const LANGUAGES = 'es en ca eu gl pt fr de it nl sv da no fi pl cs el tr ru ar he zh ja ko'.split(
  ' ',
)

/** A zone's id names its city in English, and browsers cannot translate it. */
const SPANISH_CITIES: Record<string, string> = {
  'Atlantic/Canary': 'Canarias',
  'Atlantic/Cape_Verde': 'Cabo Verde',
  'America/Bogota': 'Bogotá',
  'America/Cancun': 'Cancún',
  'America/Havana': 'La Habana',
  'America/Mexico_City': 'Ciudad de México',
  'America/New_York': 'Nueva York',
  'America/Panama': 'Panamá',
  'Europe/Athens': 'Atenas',
  'Europe/Brussels': 'Bruselas',
  'Europe/Lisbon': 'Lisboa',
  'Europe/London': 'Londres',
  'Europe/Paris': 'París',
  'Europe/Rome': 'Roma',
}

export const cityOf = (zone: string): string =>
  (language() === 'es' && SPANISH_CITIES[zone]) ||
  zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ')

function zoneLabel(timeZone: string): string {
  const parts = new Intl.DateTimeFormat(locale(), { timeZone, timeZoneName: 'longGeneric' })
  const name = parts.formatToParts().find(({ type }) => type === 'timeZoneName')
  return `${cityOf(timeZone)} · ${name?.value}`
}

// Naming every zone takes long enough to be felt at each key press.
const zoneLabels = new Map<string, string>()

function choices(values: string[], labelOf: (value: string) => string): Choice[] {
  const all = [...new Set(values)]
    .filter(Boolean)
    .map((value) => ({ value, label: labelOf(value) }))
  return inOrder(all, ({ label }) => label)
}

export const zoneChoices = (current: string): Choice[] =>
  choices([current, 'UTC', ...Intl.supportedValuesOf('timeZone')], (zone) => {
    const key = `${locale()} ${zone}`
    const label = zoneLabels.get(key) ?? zoneLabel(zone)
    zoneLabels.set(key, label)
    return label
  })

export function languageName(tag: string): string {
  const names = new Intl.DisplayNames(locale(), { type: 'language' })
  const name = names.of(tag.replaceAll('_', '-')) ?? tag
  return name.charAt(0).toUpperCase() + name.slice(1)
}

export const languageChoices = (current: string): Choice[] =>
  choices([current, ...LANGUAGES], languageName)

export function countryChoices(codes: string[]): Choice[] {
  const names = new Intl.DisplayNames(locale(), { type: 'region' })
  return choices(codes, (code) => names.of(code) ?? code)
}
