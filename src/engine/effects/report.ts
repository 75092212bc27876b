import { CertezaError } from '../../core/errors.ts'
import { checkName, checkOptions } from '../../core/options.ts'
import type { Confinement } from '../runs/locate.ts'
import { amendEffect, type EffectStore } from './amend.ts'
import { checkProof, type Proof } from './proof.ts'
import { note } from './record.ts'
import type { EffectInfo } from './view.ts'

export interface Callback extends Proof {
  name: string
  key: string
  /** Who passed it on. It is recorded with the check. */
  by?: string
}

/** Confirms an effect on the receiver's word. Safe to repeat, as receivers do. */
export async function reportEffect(
  store: EffectStore,
  tenant: Confinement,
  callback: Callback,
): Promise<EffectInfo> {
  checkOptions('effects.report', callback, ['name', 'key', 'reference', 'result', 'by'])
  const name = checkName('name', callback.name)
  const by = callback.by === undefined ? undefined : checkName('by', callback.by)
  const { key } = callback
  return store.database.patiently(() =>
    amendEffect(store, tenant, key, async (_, record) => {
      if (record.name !== name) {
        throw new CertezaError('not_found', `No effect named "${name}" has the key ${key}.`)
      }
      const { reference, result } = await checkProof(store.effects, record, callback)
      note(record, { type: 'report', reference, by }, result)
    }),
  )
}
