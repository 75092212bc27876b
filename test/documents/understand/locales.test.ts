import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseValue } from '../../../src/documents/understand/index.ts'
import { field, outcome, read } from './support.ts'

const LOCALES =
  `en-US en-GB en-IN en-CA es-MX es-ES es-CL pt-BR pt-CV fr-FR fr-CH de-DE de-AT de-CH nl ca
  sv fi pl cs hu lt bg ru uk el tr he ar-EG fa hi bn mr my th vi id ja ko zh`.split(/\s+/)
const RUNS = { seed: 20270301, numRuns: 30 }

const days = fc.integer({ min: Date.UTC(1990, 0, 1) / 864e5, max: Date.UTC(2045, 0, 1) / 864e5 })
const dateStyles = fc.constantFrom<Intl.DateTimeFormatOptions>(
  ...(['full', 'long', 'medium', 'short'] as const).map((dateStyle) => ({ dateStyle })),
  { year: 'numeric', month: 'short', day: '2-digit' },
  { year: 'numeric', month: '2-digit', day: '2-digit' },
  {},
)

test.each(LOCALES)('a date is read back as %s writes it', (locale) => {
  fc.assert(
    fc.property(days, dateStyles, (day, style) => {
      const date = new Date(day * 864e5)
      const text = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' }).format(date)
      const iso = date.toISOString().slice(0, 10)
      expect(outcome(parseValue(field('date'), text, locale)), text).toBe(iso)
      expect(outcome(read(`Date:     ${text}`, 'date', 'Date', { locale })), text).toBe(iso)
    }),
    RUNS,
  )
})

const units = fc
  .tuple(fc.integer({ min: -999_999_999, max: 999_999_999 }), fc.nat(6))
  .map(([whole, cut]) => Math.trunc(whole / 10 ** cut) || 1)
const currencies = fc.constantFrom<[string, number]>(
  ['EUR', 2],
  ['USD', 2],
  ['MXN', 2],
  ['INR', 2],
  ['CHF', 2],
  ['JPY', 0],
  ['KWD', 3],
)

test.each(LOCALES)('an amount is read back as %s writes it', (locale) => {
  fc.assert(
    fc.property(
      units,
      currencies,
      fc.constantFrom('symbol', 'code'),
      fc.constantFrom('standard', 'accounting'),
      (count, [currency, decimals], currencyDisplay, currencySign) => {
        const amount = count / 10 ** decimals
        const text = new Intl.NumberFormat(locale, {
          style: 'currency',
          currency,
          currencyDisplay,
          currencySign,
        }).format(amount)
        const reading = read(`Total     ${text}`, 'money', 'Total', { locale })
        expect([outcome(reading), reading?.currency], text).toEqual([
          amount.toFixed(decimals),
          currency,
        ])
      },
    ),
    RUNS,
  )
})

test.each(LOCALES)('a number is read back as %s writes it', (locale) => {
  fc.assert(
    fc.property(units, fc.nat(3), (count, decimals) => {
      const number = count / 10 ** decimals
      const text = new Intl.NumberFormat(locale).format(number)
      expect(outcome(parseValue(field('number'), text, locale)), text).toBe(String(number))
    }),
    RUNS,
  )
})

test('with no locale, a date is right or doubted, and never wrong', () => {
  const gregorian = LOCALES.filter((locale) => locale !== 'th' && locale !== 'fa')
  fc.assert(
    fc.property(fc.constantFrom(...gregorian), days, dateStyles, (locale, day, style) => {
      const date = new Date(day * 864e5)
      const text = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' }).format(date)
      expect([date.toISOString().slice(0, 10), null], `${locale} ${text}`).toContain(
        parseValue(field('date'), text, undefined).value,
      )
    }),
    { ...RUNS, numRuns: 1000 },
  )
})
