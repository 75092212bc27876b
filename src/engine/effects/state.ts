export const EFFECT_STATES = ['sending', 'checking', 'needs_person', 'closed'] as const

export type EffectState = (typeof EFFECT_STATES)[number]

export function isUnresolved(state: EffectState): boolean {
  return state === 'checking' || state === 'needs_person'
}
