import { describeMs } from '../../core/duration.ts'
import type { EffectInfo, EffectStats } from '../../index.ts'
import { type Column, facts, failure, table, time, value, type Wire, words } from './layout.ts'

export type Effect = Wire<EffectInfo>

const CERTAINTIES = {
  confirmed: 'This effect happened.',
  not_started: 'This effect did not happen.',
  unknown: 'This effect may or may not have happened.',
}

export const EFFECT_COLUMNS: Column<Effect>[] = [
  ['id', (effect) => effect.id],
  ['name', (effect) => effect.name],
  ['certainty', (effect) => words(effect.certainty)],
  ['state', (effect) => words(effect.state)],
  ['created', (effect) => time(effect.createdAt)],
  ['reference', (effect) => effect.reference],
]

const span = (ms: number | null | undefined): string | null => (ms == null ? null : describeMs(ms))

export const STATS_COLUMNS: Column<EffectStats>[] = [
  ['name', (stats) => stats.name],
  ['runs closed', (stats) => stats.runsClosed],
  ['confirmed', (stats) => stats.confirmed],
  ['unresolved', (stats) => stats.unresolved],
  ['oldest', (stats) => span(stats.oldestUnresolvedMs)],
  ['duplicates', (stats) => stats.duplicates],
  ['possible duplicates', (stats) => stats.possibleDuplicates],
  ['median to resolve', (stats) => span(stats.timeToResolveMs?.median)],
]

export function effectView(effect: Effect): string[] {
  const { pending } = effect
  const due = pending?.dueAt && `That is due at ${time(pending.dueAt)}.`
  return [
    [CERTAINTIES[effect.certainty], pending?.message, due].filter(Boolean).join(' '),
    '',
    ...facts({
      Effect: effect.id,
      Name: effect.name,
      Run: `${effect.runId}, step ${effect.step}`,
      Certainty: words(effect.certainty),
      Key: effect.key,
      Reference: effect.reference,
      Duplicates: effect.duplicates || null,
      'Possible duplicates': effect.possibleDuplicates || null,
      Replaces: effect.replaces,
      'Replaced by': effect.replacedBy,
      Input: value(effect.input),
      Result: value(effect.result),
      Error: failure(effect.error),
      Revision: effect.revision,
      'Allowed now': effect.actions.map(commandOf).join(', '),
      'Recover would':
        effect.recovery &&
        (effect.recovery === 'lookup'
          ? 'ask the receiver'
          : 'replay the request with the same key'),
    }),
    '',
    ...ledgerOf(effect),
  ]
}

function commandOf(action: string): string {
  return action.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
}

function ledgerOf({ attempts, checks, decisions }: Effect): string[] {
  const events = [
    ...attempts.map(({ at, attempt, outcome, cleared, error, reference }) => ({
      at,
      what: `attempt ${attempt}: ${words(outcome ?? 'in flight')}${cleared ? ', later cleared' : ''}`,
      detail: failure(error) ?? reference,
    })),
    ...checks.map(({ at, source, found, error, by }) => ({
      at,
      what: `${source}: ${found === null ? 'failed' : `found ${found}`}`,
      detail: by ? `reported by ${by}` : failure(error),
    })),
    ...decisions.map(({ at, action, by, note }) => ({
      at,
      what: `${commandOf(action)} by ${by}`,
      detail: note,
    })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
  return table<(typeof events)[number]>([
    ['time', ({ at }) => time(at)],
    ['event', ({ what }) => what],
    ['detail', ({ detail }) => detail],
  ])(events)
}
