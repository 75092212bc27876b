import {
  IconArrowForwardUp,
  IconHandStop,
  IconHelpHexagon,
  IconPencilCheck,
  IconSend,
  IconZoomQuestion,
} from '@tabler/icons-react'
import { CERTAINTY_LOOKS, type Look } from '../../ui/index.ts'
import type { Effect } from './data.ts'
import { t } from './texts/index.ts'

/** Red is for a refusal, where it is known that nothing happened. A doubt is never red. */
export const SITUATION_LOOKS = {
  sending: { tone: 'info', icon: IconSend },
  checking: { tone: 'info', icon: IconZoomQuestion },
  needsPerson: CERTAINTY_LOOKS.unknown,
  superseded: { tone: 'neutral', icon: IconArrowForwardUp },
  abandoned: { tone: 'neutral', icon: IconHelpHexagon },
  rejected: { tone: 'bad', icon: IconHandStop },
  notSent: CERTAINTY_LOOKS.not_started,
  corrected: { tone: 'neutral', icon: IconPencilCheck },
  confirmed: CERTAINTY_LOOKS.confirmed,
  lacksResult: { ...CERTAINTY_LOOKS.confirmed, tone: 'warn' },
} as const satisfies Record<string, Look>

export type Situation = keyof typeof SITUATION_LOOKS

/** Where an effect stands, in the terms of the person who must deal with it. */
export function situationOf(effect: Effect): Situation {
  const { certainty, state, replacedBy, attempts, error } = effect
  if (certainty === 'confirmed') return error ? 'lacksResult' : 'confirmed'
  if (state === 'needs_person') return 'needsPerson'
  if (state !== 'closed') return state
  if (certainty === 'unknown') return replacedBy ? 'superseded' : 'abandoned'
  if (replacedBy) return 'corrected'
  return attempts.at(-1)?.outcome === 'rejected' ? 'rejected' : 'notSent'
}

/** The check that is missing or, where a person is asked, why. */
export const missingText = ({ check, cause }: NonNullable<Effect['pending']>): string =>
  cause ? t(`cause.${cause}`) : t(`check.${check}`)

/** What the receiver called it, even if the answer came too late to settle anything. */
export const knownReference = ({ reference, attempts }: Effect): string | undefined =>
  reference ?? attempts.findLast((attempt) => attempt.reference)?.reference ?? undefined
