import { language } from '../../ui/index.ts'
import type { Property, Settings } from './data.ts'
import { variableFrom } from './names.ts'

export interface VariableRow {
  key: number
  name: string
  value: string
}

/** A hotel's settings as they are typed. */
export interface Form extends Omit<Settings, 'variables'> {
  senderName: string
  variables: VariableRow[]
}

export interface FormProps {
  form: Form
  change: (changes: Partial<Form>) => void
  error: Error | null
}

export function formOf({ id, from, variables = {}, ...rest }: Property): Form {
  const [, senderName = '', address = from] = /^([^<>]*)<([^<>]+)>$/.exec(from) ?? []
  return {
    ...rest,
    from: address,
    senderName: senderName.trim(),
    variables: Object.entries(variables).map(([name, value], key) => ({ key, name, value })),
  }
}

/** A group's hotels are mostly alike, so a new one starts in the place of the one before. */
export const blankForm = (like?: Property): Form => ({
  name: '',
  from: '',
  senderName: '',
  variables: [],
  timeZone: like?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  language: like?.language ?? language(),
  country: like?.country,
  quietHours: like?.quietHours,
})

const isFilled = ({ name, value }: VariableRow): boolean => Boolean(name.trim() || value.trim())

export function variableFault(row: VariableRow, rows: VariableRow[]): 'name' | 'taken' | undefined {
  if (!isFilled(row)) return undefined
  const name = variableFrom(row.name)
  if (!/^\p{L}.{0,63}$/u.test(name)) return 'name'
  return rows.find((other) => variableFrom(other.name) === name) === row ? undefined : 'taken'
}

/** People leave "https://" out of an address, and a link does not work without it. */
export function variableValue(name: string, typed: string): string {
  const isBare = name.endsWith('Url') && /^[\p{L}\d-]+(\.[\p{L}\d-]+)+([/?#]|$)/u.test(typed.trim())
  return isBare ? `https://${typed.trim()}` : typed
}

export function settingsOf({ senderName, from, replyTo, variables, ...rest }: Form): Settings {
  const rows = variables.filter(isFilled).map((row) => ({ ...row, name: variableFrom(row.name) }))
  return {
    ...rest,
    from: senderName.trim() ? `${senderName.trim()} <${from.trim()}>` : from,
    replyTo: replyTo?.trim() || undefined,
    variables: Object.fromEntries(
      rows.map(({ name, value }) => [name, variableValue(name, value)]),
    ),
  }
}
