import { term } from './builder/texts/index.ts'
import { en } from './texts/en.ts'
import { t } from './texts/index.ts'

type Group = 'event' | 'reason' | 'stay' | 'type' | 'part' | 'value'

/** The server's codes are open-ended. One that has no text is shown as it came. */
export function worded(group: Group, code: string): string {
  const key = code.replaceAll('.', '_')
  if (Object.hasOwn(en[group], key)) return t(`${group}.${key}` as Parameters<typeof t>[0])
  // The builder words the reasons that a simulation can give too.
  return group === 'reason' ? term(group, code) : code
}
