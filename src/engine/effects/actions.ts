import { type Encoded, encode } from '../../core/codec.ts'
import { CertezaError } from '../../core/errors.ts'
import { checkInteger, checkName, checkOptions, checkText } from '../../core/options.ts'
import { validate } from '../../core/schema.ts'
import type { Database, Sql } from '../../store/database.ts'
import { checkAuthor } from '../runs/author.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import { LONGEST_REFERENCE, referenceOf } from './call.ts'
import { recovery } from './decide.ts'
import type { Effect } from './definition.ts'
import { replaceEffect } from './intents.ts'
import type { Acted, Action } from './ledger.ts'
import { type EffectRecord, type EffectRegistry, lockEffect, note, standingOf } from './record.ts'
import { saveEffect } from './save.ts'
import { type EffectInfo, effectInfo, obstacle } from './view.ts'

export interface ActionOptions {
  by: string
  note?: string
  /** The effect's revision as the person saw it. The action is refused if it has moved. */
  revision?: number
}

export interface Proof {
  reference?: string
  result?: unknown
}

/** Each gives the effect as it then stands: after `correct` and `authorizeNew`, the new one. */
export interface EffectActions {
  /** Checks the same operation now, in the way that `recovery` says. It cannot duplicate. */
  recover(id: string, options: ActionOptions): Promise<EffectInfo>
  /** "It happened." The run goes on with `result`. */
  confirm(id: string, options: ActionOptions & Proof): Promise<EffectInfo>
  /** "I checked: it did not happen." The same intent is sent again; a wrong check duplicates. */
  declareNotStarted(id: string, options: ActionOptions): Promise<EffectInfo>
  /** Sends another input in place of one that did not start, rerunning the run if it has failed. */
  correct(id: string, options: ActionOptions & { input: unknown }): Promise<EffectInfo>
  /** Creates another operation under a new key. It duplicates if the first one happened. */
  authorizeNew(id: string, options: ActionOptions): Promise<EffectInfo>
  /** Closes it unsettled. Its step throws `EffectInDoubt`. */
  abandon(id: string, options: ActionOptions): Promise<EffectInfo>
  /** A callback from the receiver that echoes our key. It confirms the effect. */
  report(callback: { name: string; key: string } & Proof): Promise<EffectInfo>
}

export interface ActionHost {
  database: Database
  effects: EffectRegistry
  /** Reruns a failed run from a step, and gives the id of the run that takes its place. */
  rerunFailed(
    sql: Sql,
    runId: string,
    step: string,
    author: { by: string; note?: string },
  ): Promise<string>
}

/** Notes events on the locked record, or gives the record that replaces it. */
type Change = (
  sql: Sql,
  record: EffectRecord,
  event: Acted,
) => Promise<EffectRecord | undefined> | Promise<void> | void

export function actionsOf(
  { database, effects, rerunFailed }: ActionHost,
  tenant: Confinement,
): EffectActions {
  function amend(
    id: string,
    change: (sql: Sql, record: EffectRecord) => ReturnType<Change>,
  ): Promise<EffectInfo> {
    return database.transaction(async (sql) => {
      const record = await lockEffect(sql, effects, checkId('effect', id), tenant)
      if (!record) throw notFound('effect', id)
      const changed = (await change(sql, record)) ?? record
      await saveEffect(sql, changed)
      return effectInfo((await lockEffect(sql, effects, changed.id)) as EffectRecord)
    })
  }

  async function act(
    action: Action,
    id: string,
    options: ActionOptions,
    more: string[],
    change: Change,
  ): Promise<EffectInfo> {
    checkOptions(`effects.${action}`, options, ['by', 'note', 'revision', ...(more as never[])])
    const by = checkName('by, the person who acts,', options.by)
    const event: Acted = { type: 'action', action, ...checkAuthor(options), by }
    const { revision } = options
    if (revision !== undefined) checkInteger('revision', revision, 0)
    return amend(id, (sql, record) => {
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
        const { reference, result } = await checkProof(effects.get(record.name), record, options)
        note(record, { ...event, reference }, result)
      }),

    declareNotStarted: (id, options) =>
      act('declareNotStarted', id, options, [], (_, record, event) => {
        note(record, { ...event, unawaited: record.wentOn && record.awaiting.length === 0 })
      }),

    correct: (id, options) =>
      act('correct', id, options, ['input'], async (sql, record, event) => {
        if (!('input' in options))
          throw new CertezaError('invalid_option', 'correct needs the corrected input.')
        const input = encode(`The corrected input of effect "${record.name}"`, options.input)
        const unawaited = record.awaiting.length === 0
        const next = await replaceEffect(sql, effects, record, {
          input,
          asked: record.asked ?? record.input,
        })
        note(next, { ...event, unawaited })
        if (unawaited && !record.wentOn)
          next.runId = await rerunFailed(sql, record.runId, record.step, event)
        return next
      }),

    authorizeNew: (id, options) =>
      act('authorizeNew', id, options, [], async (sql, record, event) => {
        const next = await replaceEffect(sql, effects, record, {
          input: record.input,
          asked: record.asked,
        })
        note(next, { ...event, unawaited: record.awaiting.length === 0 })
        return next
      }),

    abandon: (id, options) =>
      act('abandon', id, options, [], (_, record, event) => note(record, event)),

    async report(callback) {
      checkOptions('effects.report', callback, ['name', 'key', 'reference', 'result'])
      checkName('name', callback.name)
      return database.patiently(() =>
        amend(callback.key, async (_, record) => {
          if (record.name !== callback.name) {
            throw new CertezaError(
              'not_found',
              `No effect named "${callback.name}" has the key ${callback.key}.`,
            )
          }
          const { reference, result } = await checkProof(effects.get(record.name), record, callback)
          note(record, { type: 'report', reference }, result)
        }),
      )
    },
  }
}

async function checkProof(
  effect: Effect | undefined,
  { name }: EffectRecord,
  proof: Proof,
): Promise<{ reference?: string; result: Encoded }> {
  const what = `The result for effect "${name}"`
  const result = await validate(what, effect?.options.output, proof.result)
  const reference =
    proof.reference === undefined
      ? referenceOf(effect, result)
      : checkText('reference', proof.reference, LONGEST_REFERENCE)
  return { reference, result: encode(what, result) }
}
