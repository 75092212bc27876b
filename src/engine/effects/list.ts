import { checkFlag, checkName, checkOneOf, checkOptions } from '../../core/options.ts'
import type { Database } from '../../store/database.ts'
import { type Listing, matches, newest, newestIds, pageOf } from '../../store/newest.ts'
import type { Page, PageOptions } from '../../store/page.ts'
import { routine } from '../../store/routine.ts'
import { type Confinement, checkId, tenantFilter } from '../runs/locate.ts'
import { CERTAINTIES, type Certainty } from './facts.ts'
import { type EffectRecord, RECORD } from './record.ts'
import { EFFECT_STATES, type EffectState, isUnresolved } from './state.ts'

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

type EffectQuery = Pick<EffectFilter, 'tenant' | 'name' | 'runId' | 'certainty'> & {
  states: EffectState[]
}

const wanted = `${matches('name', 's.name')} AND ${matches('certainty', 's.certainty')} AND p->'states' ? s.state`

const OF_RUN = `
  SELECT DISTINCT s.created_at, s.id FROM certeza.effect_links l,
    LATERAL (SELECT * FROM certeza.effects WHERE id = l.effect_id LIMIT 1) s
  WHERE l.run_id = (p->>'runId')::uuid AND ${matches('tenant', 's.tenant')} AND ${wanted}`

const columns = ['name', 'certainty', 'state']

const effectListing: Listing<EffectQuery> = routine(
  'list_effects',
  `BEGIN
     IF p ? 'runId' THEN RETURN ${pageOf(OF_RUN)}; END IF;
     RETURN ${pageOf(newest({ table: 'certeza.effects', id: 'id', columns, wanted }))};
   END`,
)

const BYTES = `(SELECT octet_length(input) + coalesce(octet_length(asked), 0) + coalesce(octet_length(result), 0)
  FROM certeza.effects WHERE id = asked.id)`

export async function listEffects(
  database: Database,
  tenant: Confinement,
  filter: EffectFilter,
): Promise<Page<EffectRecord>> {
  const query = queryOf(tenant, filter)
  const { items, next } = await newestIds(database, effectListing, BYTES, query, filter)
  // One may have moved on between the two reads.
  const rows = await database.read<{ record: EffectRecord }>(
    `SELECT ${RECORD} AS record FROM unnest($1::uuid[]) WITH ORDINALITY asked (id, n),
       LATERAL (SELECT * FROM certeza.effects WHERE id = asked.id LIMIT 1) e
     WHERE e.state = ANY ($2::text[]) AND e.certainty = coalesce($3, e.certainty) ORDER BY n`,
    [items, query.states, query.certainty ?? null],
  )
  return { items: rows.map(({ record }) => record), next }
}

function queryOf(tenant: Confinement, filter: EffectFilter): EffectQuery {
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
  const { name, runId, certainty } = filter
  const query: EffectQuery = {
    tenant: tenantFilter(tenant, filter.tenant),
    states: statesOf(filter),
  }
  if (name !== undefined) query.name = checkName('name', name)
  if (runId !== undefined) query.runId = checkId('run', runId)
  if (certainty !== undefined) query.certainty = checkOneOf('certainty', certainty, CERTAINTIES)
  return query
}

function statesOf({ certainty, state, unresolved }: EffectFilter): EffectState[] {
  const states =
    state === undefined
      ? EFFECT_STATES.filter((one) => one !== 'sending' || certainty !== 'unknown')
      : [checkOneOf('state', state, EFFECT_STATES)]
  if (unresolved === undefined) return states
  checkFlag('unresolved', unresolved)
  return states.filter((one) => isUnresolved(one) === unresolved)
}
