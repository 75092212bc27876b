import {
  Checkbox,
  Input,
  NativeSelect,
  type NativeSelectProps,
  type NumberInputProps,
  TagsInput,
  TextInput,
  type TextInputProps,
} from '@mantine/core'
import { createContext, type ReactNode, use } from 'react'
import { common, FAULTS, language, NumberBox, oneOf } from '../../../ui/index.ts'
import classes from '../pipelines.module.css'
import type { Fault, Part } from './part.ts'

/** An earlier version, or a reader who may not publish. */
export const ReadOnly = createContext(false)

/** The server's words are for programmers, and in English, so an input's own come first. */
export function faultText([fault]: Fault[], wrong?: string): string | undefined {
  if (!fault) return undefined
  const general = oneOf(FAULTS, fault.code)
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
  Omit<NumberInputProps, 'part' | 'value' | 'onChange'> & {
    /** Shown as so many times its value: 100 for a percentage. */
    scale?: number
  }

export function NumberField({ part, wrong, scale = 1, ...input }: NumberFieldProps): ReactNode {
  const exact = (value: number): number => Number(value.toPrecision(15))
  return (
    <NumberBox
      readOnly={use(ReadOnly)}
      error={faultText(part.faults, wrong)}
      {...input}
      value={part.value && exact(part.value * scale)}
      onChange={(shown) => part.set(shown && exact(shown / scale))}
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
