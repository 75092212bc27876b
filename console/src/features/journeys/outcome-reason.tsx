import type { ReactNode } from 'react'
import { TextLink } from '../../ui/index.ts'
import type { Outcome } from './data.ts'
import { t } from './texts/index.ts'
import { fieldLabel } from './words.ts'

/** Why an event came to what it did, and the enrollment that it made or that absorbed it. */
export function OutcomeReason({
  journey,
  outcome,
  reason,
  detail,
  enrollment,
}: Outcome): ReactNode {
  return (
    <>
      {reason && `${t(`why.${reason}`, { field: fieldLabel(detail ?? '') })} `}
      {enrollment && (
        <TextLink to={['journeys', journey, 'enrollments', enrollment]} underline="always">
          {t(outcome === 'enrolled' ? 'outcomes.see' : 'outcomes.absorbedBy')}
        </TextLink>
      )}
    </>
  )
}
