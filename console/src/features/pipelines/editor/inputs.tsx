import {
  Checkbox,
  Input,
  NativeSelect,
  type NativeSelectProps,
  NumberInput,
  type NumberInputProps,
  TagsInput,
  TextInput,
  type TextInputProps,
} from '@mantine/core'
import { createContext, type ReactNode, use, useState } from 'react'
import { common, formatNumber, language, oneOf } from '../../../ui/index.ts'
import classes from '../pipelines.module.css'
import type { Fault, Part } from './part.ts'

/** An earlier version, or a reader who may not publish. */
export const ReadOnly = createContext(false)

const GENERAL = ['too_small', 'too_big', 'invalid_type', 'invalid_format', 'invalid_value'] as const

/** The server's words are for programmers, and in English, so an input's own come first. */
export function faultText([fault]: Fault[], wrong?: string): string | undefined {
  if (!fault) return undefined
  const general = oneOf(GENERAL, fault.code)
  if (wrong) return wrong
  return !general && language() === 'en' ? fault.message : common(`fault.${general ?? 'other'}`)
}

/** What was refused about a list or group as a whole, which no single input shows. */
export function OwnFault(props: {
  part: Pick<Part<never>, 'path' | 'faults'>
  wrong?: string
}): ReactNode {
  const { path, faults } = props.part
  const text = faultText(
    faults.filter(({ field }) => field === path),
    props.wrong,
  )
  return (
    text && (
      <Input.Error data-fault tabIndex={-1}>
        {text}
      </Input.Error>
    )
  )
}

interface Bound<Value> {
  /** Emptying the input sets it to undefined, and the server says whether that will do. */
  part: Part<Value | undefined>
  label: string
  description?: string
  /** What to say if the server refuses it. */
  wrong?: string
}

export function TextField({
  part,
  wrong,
  ...input
}: Bound<string> & Omit<TextInputProps, 'part'>): ReactNode {
  return (
    <TextInput
      readOnly={use(ReadOnly)}
      value={part.value ?? ''}
      error={faultText(part.faults, wrong)}
      onChange={({ target }) => part.set(target.value || undefined)}
      {...input}
    />
  )
}

type NumberFieldProps = Bound<number> &
  Omit<NumberInputProps, 'part'> & {
    /** Shown as so many times its value: 100 for a percentage. */
    scale?: number
  }

export function NumberField({ part, wrong, scale = 1, ...input }: NumberFieldProps): ReactNode {
  // "1." and "-" are on the way to a number, and must stay as typed.
  const [typed, setTyped] = useState<string | number>('')
  const exact = (value: number): number => Number(value.toPrecision(15))
  const read = (text: string | number): number | undefined =>
    text === '' || Number.isNaN(Number(text)) ? undefined : exact(Number(text) / scale)
  const shown = part.value === undefined ? '' : exact(part.value * scale)
  return (
    <NumberInput
      hideControls
      clampBehavior="none"
      decimalSeparator={formatNumber(1.5).charAt(1)}
      readOnly={use(ReadOnly)}
      value={read(typed) === part.value ? typed : shown}
      error={faultText(part.faults, wrong)}
      onChange={(text) => {
        setTyped(text)
        if (read(text) !== part.value) part.set(read(text))
      }}
      {...input}
    />
  )
}

export function ChoiceField<Value extends string>({
  part,
  wrong,
  ...input
}: Bound<Value> & Omit<NativeSelectProps, 'part'>): ReactNode {
  return (
    <NativeSelect
      disabled={use(ReadOnly)}
      className={classes.plain}
      value={part.value ?? ''}
      error={faultText(part.faults, wrong)}
      onChange={({ target }) => part.set((target.value || undefined) as Value | undefined)}
      {...input}
    />
  )
}

export function PhrasesField({ part, wrong, ...input }: Bound<string[]>): ReactNode {
  return (
    <TagsInput
      // A comma may be part of a label, as in "Total, IVA incluido".
      splitChars={[]}
      readOnly={use(ReadOnly)}
      value={part.value ?? []}
      error={faultText(part.faults, wrong)}
      onChange={part.set}
      {...input}
    />
  )
}

export function CheckField({ part, wrong, ...input }: Bound<boolean>): ReactNode {
  const readOnly = use(ReadOnly)
  return (
    <Checkbox
      aria-readonly={readOnly}
      checked={part.value ?? false}
      error={faultText(part.faults, wrong)}
      onChange={({ target }) => readOnly || part.set(target.checked)}
      {...input}
    />
  )
}
