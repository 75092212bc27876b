import { formatDay, locale } from '../../../ui/index.ts'
import {
  type DocumentType,
  type Field,
  type FieldValue,
  fieldName,
  isRead,
  type Section,
} from '../data.ts'

/** A field of a section, whether or not it was found. */
export interface Row {
  key: string
  section: string
  field: Field
  name: string
  found: FieldValue | undefined
  /** It keeps the document in review. */
  asked: boolean
}

export const isAmount = ({ type }: Field): boolean => type === 'money' || type === 'number'

/** The server reads "1.234" by the pipeline's locale, perhaps as a thousand. "1.2340" it cannot. */
export const unmistakable = (field: Field, value: string): string =>
  isAmount(field) ? value.replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0') : value

/** In the pipeline's order, then any that an entry gave beyond it. */
export function rowsOf(section: Section, types: DocumentType[]): Row[] {
  const known = types.find(({ id }) => id === section.type)?.fields ?? []
  const others = Object.keys(section.fields).filter((id) => !known.some((each) => each.id === id))
  return [...(isRead(section) ? known : []), ...others.map((id): Field => ({ id }))].map(
    (field) => ({
      key: `${section.id} ${field.id}`,
      section: section.id,
      field,
      name: fieldName(field),
      found: section.fields[field.id],
      asked: section.questions.some((question) => question.field === field.id),
    }),
  )
}

export const isDoubtful = ({ found }: Row): boolean =>
  found?.doubt !== undefined && !found.corrected && !found.accepted

/** For the reader. A value that is not of its field's type is shown as it is. */
export function formatValue(field: Field, value: string, currency?: string): string {
  if (field.type === 'date' && /^\d{4}-\d\d-\d\d$/.test(value)) return formatDay(value, 'long')
  const amount = isAmount(field) && /^-?\d+(?:\.(\d{1,20}))?$/.exec(value)
  if (!amount) return value
  const digits = amount[1]?.length ?? 0
  return new Intl.NumberFormat(locale(), {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    // "$" is the peso to one reader and the dollar to another.
    ...(currency && /^[A-Z]{3}$/.test(currency) && { style: 'currency', currency }),
    currencyDisplay: 'code',
  }).format(value as `${number}`)
}
