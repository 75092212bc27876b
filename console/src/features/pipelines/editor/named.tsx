import type { ReactNode } from 'react'
import { freeId, idFrom } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import { TextField } from './inputs.tsx'
import { at, type Part } from './part.ts'

interface Named {
  id: string
  name?: string
}

/** "Fecha de emisión" gives `fecha-de-emision`. An id starts with a letter, and none is `constructor`. */
export function keyFrom(name: string | undefined, fallback: string, taken: Named[]): string {
  const wanted = idFrom(name ?? '', fallback)
  const usable = /^[a-z]/.test(wanted) && !(wanted in Object.prototype)
  return freeId(usable ? wanted : `${fallback}-${wanted}`, taken)
}

/** It has no name, and no id but the one that it was given when it was added. */
export const isBlank = ({ id = '', name }: Named, fallback: string): boolean =>
  !name && [fallback, ''].includes(id.replace(/-\d+$/, ''))

interface NameFieldProps<Item> {
  item: Part<Item>
  all: Item[]
  /** Only a new item's id follows its name: rules and programs refer to the others. */
  isNew: boolean
  fallback: string
  placeholder: string
}

export function NameField<Item extends Named>(props: NameFieldProps<Item>): ReactNode {
  const { item, isNew, fallback } = props
  const others = props.all.filter((each) => each !== item.value)
  const follows = isNew && item.value.id === keyFrom(item.value.name, fallback, others)
  const set = (name: string | undefined): void =>
    item.set({ ...item.value, name, id: follows ? keyFrom(name, fallback, others) : item.value.id })
  return (
    <TextField
      part={{ ...at(item as unknown as Part<Named>, 'name'), set }}
      label={t('name')}
      placeholder={props.placeholder}
      maxLength={200}
      autoFocus={isNew}
    />
  )
}

export function IdField({
  part,
  description,
}: {
  part: Part<string>
  description: string
}): ReactNode {
  return (
    <TextField
      part={part}
      label={t('id')}
      description={description}
      wrong={t('idWrong')}
      maxLength={64}
      autoCapitalize="none"
      spellCheck={false}
    />
  )
}
