import { checkFlag, checkName, checkOneOf, checkOptions } from '../../core/options.ts'
import {
  Conditions,
  idCursor,
  type Page,
  type PageOptions,
  pageLimit,
  toPage,
} from '../../store/page.ts'
import { type Confinement, checkId, notFound, tenantFilter } from '../runs/locate.ts'
import { type ActionHost, actionsOf, type EffectActions } from './actions.ts'
import type { Certainty } from './facts.ts'
import { type EffectRecord, type EffectState, RECORD, refresh } from './record.ts'
import { type Callback, reportEffect } from './report.ts'
import { type EffectStats, effectStats, type StatsFilter, UNRESOLVED } from './stats.ts'
import { type EffectInfo, effectInfo } from './view.ts'

export interface EffectFilter extends PageOptions {
  tenant?: string
  name?: string
  runId?: string
  /** `unknown` leaves out first attempts in flight, which are not yet doubts. */
  certainty?: Certainty
  state?: EffectState
  /** Being checked, or waiting for a person. */
  unresolved?: boolean
}

export interface Effects extends EffectActions {
  get(id: string): Promise<EffectInfo>
  /** Newest first. */
  list(filter?: EffectFilter): Promise<Page<EffectInfo>>
  /** A callback from the receiver that echoes our key. It confirms the effect. */
  report(callback: Callback): Promise<EffectInfo>
  /** One item per effect name. */
  stats(filter?: StatsFilter): Promise<EffectStats[]>
}

const CERTAINTIES: Certainty[] = ['not_started', 'unknown', 'confirmed']
const STATES: EffectState[] = ['sending', 'checking', 'needs_person', 'closed']

export function effectsOf(host: ActionHost, tenant: Confinement): Effects {
  const { database, effects } = host

  async function find(where: Conditions, limit: number): Promise<EffectInfo[]> {
    const rows = await database.read<{ record: EffectRecord }>(
      `SELECT ${RECORD} AS record
       FROM (SELECT * FROM certeza.effects e WHERE ${where} ORDER BY e.id DESC LIMIT ${limit}) e ORDER BY e.id DESC`,
      where.values,
    )
    return rows.map(({ record }) => effectInfo(refresh(record, effects)))
  }

  return {
    ...actionsOf(host, tenant),

    async get(id) {
      const where = new Conditions()
        .add('e.id = ?', checkId('effect', id))
        .add('e.tenant = ?', tenant)
      const [effect] = await find(where, 1)
      if (!effect) throw notFound('effect', id)
      return effect
    },

    async list(filter = {}) {
      const limit = pageLimit(checkFilter(filter))
      return toPage(await find(conditionsOf(tenant, filter), limit + 1), limit, ({ id }) => id)
    },

    report: (callback) => reportEffect(host, tenant, callback),

    stats: (filter = {}) => effectStats(database, tenant, filter),
  }
}

function checkFilter(filter: EffectFilter): EffectFilter {
  checkOptions('effects.list', filter, [
    'tenant',
    'name',
    'runId',
    'certainty',
    'state',
    'unresolved',
    'limit',
    'cursor',
  ])
  return filter
}

function conditionsOf(tenant: Confinement, filter: EffectFilter): Conditions {
  const { name, runId, certainty, state, unresolved } = filter
  const where = new Conditions()
    .add('e.tenant = ?', tenantFilter(tenant, filter.tenant))
    .add('e.id < ?', idCursor(filter))
  if (name !== undefined) where.add('e.name = ?', checkName('name', name))
  if (runId !== undefined) {
    where.add(
      'e.id IN (SELECT effect_id FROM certeza.effect_links WHERE run_id = ?)',
      checkId('run', runId),
    )
  }
  if (certainty !== undefined)
    where.add('e.certainty = ?', checkOneOf('certainty', certainty, CERTAINTIES))
  if (state !== undefined) where.add('e.state = ?', checkOneOf('state', state, STATES))
  else if (certainty === 'unknown') where.always(`e.state <> 'sending'`)
  if (unresolved !== undefined)
    where.always(checkFlag('unresolved', unresolved) ? UNRESOLVED : `NOT ${UNRESOLVED}`)
  return where
}
