import { formatName, oneOf } from '../../ui/index.ts'
import { t } from './texts/index.ts'

const USUAL = ['approve', 'reject', 'accept', 'decline', 'withdraw', 'cancel', 'yes', 'no'] as const

/** A workflow names its choices for its own code. The usual ones are translated. */
export function choiceLabel(choice: string): string {
  const usual = oneOf(USUAL, choice)
  return usual ? t(`choice.${usual}`) : formatName(choice)
}
