import { type Encoded, encode } from '../../core/codec.ts'
import { checkText } from '../../core/options.ts'
import { validate } from '../../core/schema.ts'
import type { EffectRecord, EffectRegistry } from './record.ts'
import { LONGEST_REFERENCE, referenceOf } from './reference.ts'

/** What a person or a callback gives to show that an effect happened. */
export interface Proof {
  reference?: string
  result?: unknown
}

export async function checkProof(
  registry: EffectRegistry,
  { name }: EffectRecord,
  proof: Proof,
): Promise<{ reference?: string; result: Encoded }> {
  const effect = registry.get(name)
  const what = `The result for effect "${name}"`
  const result = await validate(what, effect?.options.output, proof.result)
  const reference =
    proof.reference === undefined
      ? referenceOf(effect, result)
      : checkText('reference', proof.reference, LONGEST_REFERENCE)
  return { reference, result: encode(what, result) }
}
