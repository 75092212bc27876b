import { Button } from '@mantine/core'
import { IconUsers } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { EmptyState, PlainLink } from '../../../ui/index.ts'
import type { Journey } from '../model/types.ts'
import { t } from '../texts/index.ts'
import { worded } from '../words.ts'

/** For a journey's list that is empty. */
export function Nobody({ journey, filtered }: { journey: Journey; filtered: boolean }): ReactNode {
  const why = filtered ? 'filtered' : journey.state === 'draft' ? 'draft' : 'waiting'
  const action = why !== 'filtered' && (
    <Button
      component={PlainLink}
      variant="default"
      to={why === 'draft' ? ['journeys', journey.id] : 'imports'}
    >
      {t(why === 'draft' ? 'openBuilder' : 'next.reservations.go')}
    </Button>
  )
  return (
    <EmptyState icon={IconUsers} title={t(`nobody.${why}.title`)} action={action}>
      {t(`nobody.${why}.next`, { event: worded('event', journey.event) })}
    </EmptyState>
  )
}
