import { decimalMark } from '../../../i18n/decimal-mark.ts'

/** As "1234.50", whichever way it was typed. Only "1,234" and its like are left to `locale`. */
export function parseAmount(typed: string, locale: string): string | undefined {
  const text = typed.replace(/[\s'’$€£]/g, '').replace('−', '-')
  const readings = Object.entries({ '.': ',', ',': '.' }).flatMap(([mark, group]) => {
    const form = `^(-?)(\\d+|[1-9]\\d{0,2}(?:[${group}]\\d{3})+)(?:[${mark}](\\d+))?$`
    const [, sign, whole, part] = new RegExp(form).exec(text) ?? []
    if (!whole) return []
    return { mark, value: `${sign}${whole.replaceAll(group, '')}${part ? `.${part}` : ''}` }
  })
  return (readings.find(({ mark }) => mark === decimalMark(locale)) ?? readings[0])?.value
}

/** What `parseAmount` reads back as `value`. */
export const typedAmount = (value: string, locale: string): string =>
  value.replace('.', decimalMark(locale))
