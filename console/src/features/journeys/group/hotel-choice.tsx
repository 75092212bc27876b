import { Checkbox, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { t } from '../texts/index.ts'

interface HotelChoiceProps {
  label: string
  options: { id: string; name: string; note?: string }[]
  chosen: string[]
  onChange: (ids: string[]) => void
}

export function HotelChoice({ label, options, chosen, onChange }: HotelChoiceProps): ReactNode {
  const all = options.every(({ id }) => chosen.includes(id))
  return (
    <Stack role="group" aria-label={label} gap="xs">
      {options.length > 1 && (
        <Checkbox
          pb="xs"
          style={{ borderBottom: '1px solid var(--line)' }}
          label={t('chooseAll', { count: options.length })}
          checked={all}
          indeterminate={!all && chosen.length > 0}
          onChange={() => onChange(all ? [] : options.map(({ id }) => id))}
        />
      )}
      {options.map(({ id, name, note }) => (
        <Checkbox
          key={id}
          label={name}
          description={note}
          checked={chosen.includes(id)}
          onChange={({ target }) =>
            onChange(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
          }
        />
      ))}
    </Stack>
  )
}
