import type { Database, Sql } from '../../store/database.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import { type EffectRecord, type EffectRegistry, lockEffect } from './record.ts'
import { saveEffect } from './save.ts'
import { type EffectInfo, effectInfo } from './view.ts'

export interface EffectStore {
  database: Database
  effects: EffectRegistry
}

/** Nothing if events were noted on the locked record, or the record that replaces it. */
export type Amended = Promise<EffectRecord | undefined> | Promise<void> | void

/** Changes an effect on a caller's word, in one transaction, and gives it as it then stands. */
export function amendEffect(
  { database, effects }: EffectStore,
  tenant: Confinement,
  id: string,
  change: (sql: Sql, record: EffectRecord) => Amended,
): Promise<EffectInfo> {
  return database.transaction(async (sql) => {
    const record = await lockEffect(sql, effects, checkId('effect', id), tenant)
    if (!record) throw notFound('effect', id)
    const changed = (await change(sql, record)) ?? record
    await saveEffect(sql, changed)
    return effectInfo((await lockEffect(sql, effects, changed.id)) as EffectRecord)
  })
}
