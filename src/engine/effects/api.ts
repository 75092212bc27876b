import type { Page } from '../../store/page.ts'
import { type Confinement, checkId, notFound } from '../runs/locate.ts'
import { type ActionHost, actionsOf, type EffectActions } from './actions.ts'
import { type EffectFilter, listEffects } from './list.ts'
import { type EffectRecord, RECORD, refresh } from './record.ts'
import { type Callback, reportEffect } from './report.ts'
import { type EffectStats, effectStats, type StatsFilter } from './stats.ts'
import { type EffectInfo, effectInfo } from './view.ts'

export interface Effects extends EffectActions {
  get(id: string): Promise<EffectInfo>
  /** Newest first. */
  list(filter?: EffectFilter): Promise<Page<EffectInfo>>
  /** A callback from the receiver that echoes our key. It confirms the effect. */
  report(callback: Callback): Promise<EffectInfo>
  /** One item per effect name. */
  stats(filter?: StatsFilter): Promise<EffectStats[]>
}

export function effectsOf(host: ActionHost, tenant: Confinement): Effects {
  const { database, effects } = host

  const shown = (record: EffectRecord): EffectInfo => effectInfo(refresh(record, effects))

  return {
    ...actionsOf(host, tenant),

    async get(id) {
      const [row] = await database.read<{ record: EffectRecord }>(
        `SELECT ${RECORD} AS record FROM certeza.effects e WHERE e.id = $1 AND e.tenant = coalesce($2, e.tenant)`,
        [checkId('effect', id), tenant ?? null],
      )
      if (!row) throw notFound('effect', id)
      return shown(row.record)
    },

    async list(filter = {}) {
      const { items, next } = await listEffects(database, tenant, filter)
      return { items: items.map(shown), next }
    },

    report: (callback) => reportEffect(host, tenant, callback),

    stats: (filter = {}) => effectStats(database, tenant, filter),
  }
}
