import { Button, Group } from '@mantine/core'
import type { ReactNode } from 'react'
import { formatNumber, useFilters } from '../../ui/index.ts'
import { t } from './texts/index.ts'

interface CountFilterProps {
  /** Its name in the URL. */
  name: string
  label: string
  choices: { value: string; label: string; count?: number }[]
}

/** One choice among a few, each with how many it would show. */
export function CountFilter({ name, label, choices }: CountFilterProps): ReactNode {
  const [filters, setFilters] = useFilters()
  const current = choices.find(({ value }) => value === filters[name])?.value ?? ''
  return (
    <Group role="group" aria-label={label} gap={6} mb="sm">
      {[{ value: '', label: t('all'), count: undefined }, ...choices].map(
        ({ value, label, count }) => (
          <Button
            key={value}
            size="xs"
            radius="xl"
            variant={value === current ? 'filled' : 'default'}
            aria-pressed={value === current}
            onClick={() => setFilters({ [name]: value })}
          >
            {count === undefined ? label : `${label} · ${formatNumber(count)}`}
          </Button>
        ),
      )}
    </Group>
  )
}
