import { formatList, formatName, formatNumber, locale } from '../../ui/index.ts'
import { fieldName } from '../documents/data.ts'
import { type DocumentType, type Requirement, type Rule, usePipelines } from './data.ts'
import { t } from './texts/index.ts'

export const typeName = ({ id = '', name }: DocumentType): string => name ?? formatName(id)

export interface Names {
  /** Whether the pipelines have been read yet. */
  ready: boolean
  /** Of every pipeline. Those that share an id are one type, with the fields of all. */
  types: DocumentType[]
  type: (id: string) => string
  /** Of `invoice.date`. */
  field: (path: string) => string
}

export function useNames(): Names {
  const { data } = usePipelines()
  // The built-in one comes last, so that the tenant's own names are the ones shown.
  const all =
    data?.items
      .toSorted((a, b) => Math.sign(b.version) - Math.sign(a.version))
      .flatMap(({ types = [] }) => types) ?? []
  const types = [...Map.groupBy(all, ({ id }) => id)].map(([id, alike]) => {
    const fields = alike.flatMap(({ fields = [] }) => fields)
    return {
      id,
      name: alike.find(({ name }) => name)?.name,
      fields: fields.filter((field) => fields.find(({ id }) => id === field.id) === field),
    }
  })
  const find = (id: string): DocumentType => types.find((type) => type.id === id) ?? { id }
  return {
    ready: Boolean(data),
    types,
    type: (id) => typeName(find(id)),
    field(path) {
      const [type = '', id = ''] = path.split('.')
      const field = find(type).fields?.find((each) => each.id === id) ?? { id }
      return `${fieldName(field)} (${typeName(find(type))})`
    },
  }
}

export function requirementText(
  { name, type, anyOf = [] }: Omit<Requirement, 'count'>,
  names: Names,
): string {
  const types = (type ? [type] : anyOf).map(names.type)
  return name ?? new Intl.ListFormat(locale(), { type: 'disjunction' }).format(types)
}

export const fieldsOf = (rule: Rule): string[] =>
  (rule.check === 'equal' ? rule.fields : [rule.field]).filter(Boolean)

/** What a rule asks for, as a sentence. */
export function ruleText(rule: Rule, names: Names): string {
  const fields = fieldsOf(rule).map(names.field)
  const field = formatList(fields)
  if (fields.length === 0) return t('rules.new')
  if (rule.check === 'equal') return t('says.equal', { field, count: fields.length })
  if (rule.check === 'maxAge') return t('says.maxAge', { field, count: rule.days ?? 0 })
  if (rule.check !== 'range') return t(`says.${rule.check}`, { field })
  const [min = '', max = ''] = [rule.min, rule.max].map((bound) =>
    bound === undefined
      ? ''
      : `${formatNumber(Number(bound), { maximumFractionDigits: 20 })} ${rule.currency ?? ''}`.trim(),
  )
  return t(`says.${min && max ? 'between' : max ? 'atMost' : min ? 'atLeast' : 'range'}`, {
    field,
    min,
    max,
  })
}
