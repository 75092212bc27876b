import { suggestion } from '../../core/options.ts'
import type { Client, Definition } from '../../index.ts'
import { type FieldError, Problem } from '../../server/http/problem.ts'
import type { Pipeline } from '../model/pipeline.ts'
import { BUILT_IN, DEFAULT, readPipeline } from '../store/pipelines.ts'
import type { DossierType } from './dossier-type.ts'

/** What the tenant's pipelines read of one type. It is not `settled` if only the built-in one has it. */
interface Known {
  fields: Set<string>
  settled: boolean
}

/** A rule with a mistyped type would always be skipped, and one with a mistyped field always fail. */
export async function checkRuleNames(client: Client, type: DossierType): Promise<void> {
  if (type.rules.length === 0) return
  const required = type.requires.flatMap(({ type, anyOf }) => anyOf ?? type ?? [])
  const known = await knownTypes(client)
  const errors = namedBy(type).flatMap(({ field, path }) => {
    const fault = faultOf(path, required, known)
    return fault ? { field, ...fault } : []
  })
  const [first] = errors
  if (!first) return
  const detail = `The dossier type is not valid. ${first.field}: ${first.message}`
  throw new Problem('invalid', detail, errors)
}

/** A required type may get its pipeline later. One that only a pipeline has is an optional document. */
function faultOf(
  path: string,
  required: string[],
  known: Map<string, Known>,
): Omit<FieldError, 'field'> | undefined {
  const [type, field] = path.split('.') as [string, string]
  const read = known.get(type)
  if (!read) {
    if (required.includes(type)) return undefined
    const hint = suggestion(type, [...required, ...known.keys()])
    const message = `No requirement or pipeline has the type "${type}", so this rule could never read it.${hint} Correct it, or add the type first`
    return { code: 'unknown_type', message }
  }
  if (read.fields.has(field)) return undefined
  const hint = suggestion(field, [...read.fields])
  if (!read.settled && !hint) return undefined
  const message = `No pipeline reads the field "${field}" of "${type}", so this rule could never pass.${hint} Correct it, or add the field to a pipeline first`
  return { code: 'unknown_field', message }
}

function namedBy({ rules }: DossierType): { field: string; path: string }[] {
  return rules.flatMap((rule, index) =>
    rule.check === 'equal'
      ? rule.fields.map((path, at) => ({ field: `rules.${index}.fields.${at}`, path }))
      : { field: `rules.${index}.field`, path: rule.field },
  )
}

async function knownTypes(client: Client): Promise<Map<string, Known>> {
  const known = new Map<string, Known>()
  for await (const pipeline of pipelinesOf(client)) {
    for (const { id, fields } of pipeline.body.types) {
      const read = known.get(id) ?? { fields: new Set(), settled: false }
      for (const field of fields) read.fields.add(field.id)
      read.settled ||= pipeline !== BUILT_IN
      known.set(id, read)
    }
  }
  return known
}

async function* pipelinesOf(client: Client): AsyncGenerator<Definition<Pipeline>> {
  yield await readPipeline(client, DEFAULT)
  let cursor: string | null = null
  do {
    const page: { items: Definition<Pipeline>[]; next: string | null } =
      await client.definitions.list<Pipeline>({ kind: BUILT_IN.kind, cursor })
    yield* page.items
    cursor = page.next
  } while (cursor)
}
