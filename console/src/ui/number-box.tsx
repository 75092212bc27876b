import { NumberInput, type NumberInputProps } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { decimalMark } from '../i18n/decimal-mark.ts'
import { locale } from '../i18n/language.ts'

export interface NumberBoxProps extends Omit<NumberInputProps, 'value' | 'onChange'> {
  value: number | undefined
  onChange: (value: number | undefined) => void
}

const read = (text: string | number): number | undefined =>
  text === '' || Number.isNaN(Number(text)) ? undefined : Number(text)

/** A number, or undefined while it is empty. It never corrects what is typed. */
export function NumberBox({ value, onChange, ...input }: NumberBoxProps): ReactNode {
  // "1." and "-" are on the way to a number, and must stay as typed.
  const [typed, setTyped] = useState<string | number>('')
  return (
    <NumberInput
      hideControls
      clampBehavior="none"
      decimalSeparator={decimalMark(locale())}
      value={read(typed) === value ? typed : (value ?? '')}
      onChange={(text) => {
        setTyped(text)
        if (read(text) !== value) onChange(read(text))
      }}
      {...input}
    />
  )
}
