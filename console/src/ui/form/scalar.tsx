import { Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { NumberBox } from '../number-box.tsx'
import { choicesOf, type JsonSchema, type Kind } from './shape.ts'

export interface ScalarProps {
  label: string
  schema: JsonSchema
  kind: Kind
  value: unknown
  required: boolean
  error: string | undefined
  /** Undefined leaves the field out. */
  onChange: (value: unknown) => void
}

const INPUT_TYPES: Record<string, string> = { email: 'email', uri: 'url', date: 'date' }
const LONG_TEXT = 80

export function ScalarField(props: ScalarProps): ReactNode {
  const { label, schema, kind, value, required, error, onChange } = props
  const common = { label, description: schema.description, error, required }
  // Decided once: changing the element under someone who is typing would take their focus.
  const [long] = useState(
    typeof value === 'string' && (value.length > LONG_TEXT || value.includes('\n')),
  )
  const choices = choicesOf(schema)
  if (choices) {
    const options = choices.map((choice, place) => ({ value: `${place}`, label: String(choice) }))
    return (
      <NativeSelect
        {...common}
        data={[{ value: '', label: '' }, ...options]}
        value={choices.includes(value) ? choices.indexOf(value) : ''}
        onChange={({ target }) =>
          onChange(target.value ? choices[Number(target.value)] : undefined)
        }
      />
    )
  }
  if (kind === 'boolean') {
    return (
      <Checkbox
        {...common}
        required={false}
        checked={value === true}
        onChange={({ target }) => onChange(target.checked)}
      />
    )
  }
  if (kind === 'number') {
    return (
      <NumberBox
        {...common}
        allowDecimal={schema.type !== 'integer'}
        min={schema.minimum}
        max={schema.maximum}
        value={typeof value === 'number' ? value : undefined}
        onChange={(number) => onChange(number ?? (schema.type ? undefined : null))}
      />
    )
  }
  const text = {
    ...common,
    value: String(value ?? ''),
    maxLength: schema.maxLength,
    onChange: ({ target }: { target: { value: string } }) =>
      onChange(target.value === '' && schema.type && !required ? undefined : target.value),
  }
  if (long) return <Textarea {...text} autosize maxRows={10} />
  return <TextInput {...text} type={INPUT_TYPES[schema.format ?? '']} />
}
