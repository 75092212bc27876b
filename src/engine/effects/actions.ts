import { type Encoded, encode } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkInteger, checkName, checkOptions } from '../../core/options.ts'
import type { Sql } from '../../store/database.ts'
import { type Author, checkAuthor } from '../runs/author.ts'
import type { Confinement } from '../runs/locate.ts'
import { obstacle } from './allowed.ts'
import { type Amended, amendEffect, type EffectStore } from './amend.ts'
import { recovery } from './decide.ts'
import { replaceEffect } from './generations.ts'
import type { Acted, Action } from './ledger.ts'
import { awaitEffect, readLink } from './links.ts'
import { checkProof, type Proof } from './proof.ts'
import { type EffectRecord, note, standingOf } from './record.ts'
import type { EffectInfo } from './view.ts'

export interface ActionOptions {
  by: string
  note?: string
  /** The effect's revision as the person saw it. The action is refused if it has moved. */
  revision?: number
}

/** Each gives the effect as it then stands: after `correct` and `authorizeNew`, the new one. */
export interface EffectActions {
  /** Checks the same operation now, in the way that `recovery` says. It cannot duplicate. */
  recover(id: string, options: ActionOptions): Promise<EffectInfo>
  /** "It happened." The run goes on with `result`, which may be given again if the run then fails. */
  confirm(id: string, options: ActionOptions & Proof): Promise<EffectInfo>
  /** "I checked: it did not happen." The same intent is sent again; a wrong check duplicates. */
  declareNotStarted(id: string, options: ActionOptions): Promise<EffectInfo>
  /** Sends another input in place of one that did not start, rerunning the run if it has failed. */
  correct(id: string, options: ActionOptions & { input: unknown }): Promise<EffectInfo>
  /** Creates another operation under a new key. It duplicates if the first one happened. */
  authorizeNew(id: string, options: ActionOptions): Promise<EffectInfo>
  /** Closes it unsettled. Its step throws `EffectInDoubt`. */
  abandon(id: string, options: ActionOptions): Promise<EffectInfo>
}

export interface ActionHost extends EffectStore {
  /** Reruns a failed run from a step, and gives the id of the run that takes its place. */
  rerunFailed(sql: Sql, runId: string, step: string, author: Author): Promise<string>
}

export function actionsOf(host: ActionHost, tenant: Confinement): EffectActions {
  async function act(
    action: Action,
    id: string,
    options: ActionOptions,
    more: string[],
    change: (sql: Sql, record: EffectRecord, event: Acted) => Amended,
  ): Promise<EffectInfo> {
    checkOptions(`effects.${action}`, options, ['by', 'note', 'revision', ...(more as never[])])
    const by = checkName('by, the person who acts,', options.by)
    const event: Acted = { type: 'action', action, ...checkAuthor(options), by }
    const { revision } = options
    if (revision !== undefined) checkInteger('revision', revision, 0)
    return amendEffect(host, tenant, id, (sql, record) => {
      const stale = revision !== undefined && revision !== record.revision
      const reason = stale
        ? `it has changed since revision ${revision}; look at it again`
        : obstacle(action, record, standingOf(record))
      if (reason)
        throw new CertezaError('conflict', `${action} is refused for effect ${id}: ${reason}.`)
      return change(sql, record, event)
    })
  }

  return {
    recover: (id, options) =>
      act('recover', id, options, [], (_, record, event) => {
        note(record, { ...event, check: recovery(standingOf(record)) })
      }),

    confirm: (id, options) =>
      act('confirm', id, options, ['reference', 'result'], async (_, record, event) => {
        if (record.result !== null && options.result === undefined) {
          throw new CertezaError(
            'conflict',
            `confirm is refused for effect ${id}: it is already confirmed. Give a result to replace the one that it has.`,
          )
        }
        const { reference, result } = await checkProof(host.effects, record, options)
        note(record, { ...event, reference })
        record.result = result
      }),

    declareNotStarted: (id, options) =>
      act('declareNotStarted', id, options, [], (_, record, event) => {
        note(record, { ...event, unawaited: record.wentOn && record.awaiting.length === 0 })
      }),

    correct: (id, options) =>
      act('correct', id, options, ['input'], (sql, record, event) => {
        if (!('input' in options))
          throw new CertezaError('invalid_option', 'correct needs the corrected input.')
        const input = encode(`The corrected input of effect "${record.name}"`, options.input)
        return correct(host, sql, record, event, input)
      }),

    authorizeNew: (id, options) =>
      act('authorizeNew', id, options, [], async (sql, record, event) => {
        const { input, asked } = record
        note(record, event)
        const next = await replaceEffect(sql, host.effects, record, { input, asked })
        note(next, { ...event, unawaited: record.awaiting.length === 0 })
        return next
      }),

    abandon: (id, options) =>
      act('abandon', id, options, [], (_, record, event) => note(record, event)),
  }
}

async function correct(
  { effects, rerunFailed }: ActionHost,
  sql: Sql,
  record: EffectRecord,
  event: Acted,
  input: Encoded,
): Promise<EffectRecord> {
  const { runId, tenant, step, awaiting, wentOn } = record
  const link = await readLink(sql, record.id, { runId, tenant, step })
  const reruns = record.runFailed && link && link.status !== 'went_on'
  note(record, event)
  const asked = record.asked ?? record.input
  const next = await replaceEffect(sql, effects, record, { input, asked })
  note(next, { ...event, unawaited: wentOn && awaiting.length === 0 && !reruns })
  if (!reruns) return next
  // The rerun awaits it from this commit on, so that pausing or cancelling the rerun stops the send.
  next.runId = await rerunFailed(sql, runId, step, event)
  await awaitEffect(sql, next.id, { runId: next.runId, tenant, step }, link)
  next.awaiting.push({ runId: next.runId, step, optional: link.optional, paused: false })
  return next
}
