import type { Client } from '../../index.ts'
import { type FieldError, Problem } from '../../server/http/problem.ts'
import type { Pipeline } from '../model/pipeline.ts'
import { DEFAULT, kindOf, readPipeline } from '../store/pipelines.ts'
import type { DossierType } from './dossier-type.ts'

/**
 * A rule with no document to read is skipped, so a mistyped one would never be applied. A type that
 * only a pipeline has is let through, since a rule may be about a document that is optional.
 */
export async function checkRuleTypes(client: Client, type: DossierType): Promise<void> {
  const required = type.requires.flatMap(({ type, anyOf }) => anyOf ?? type)
  let unknown = namedBy(type).filter(({ id }) => !required.includes(id))
  if (unknown.length === 0) return
  for await (const { types } of pipelinesOf(client)) {
    unknown = unknown.filter(({ id }) => !types.some((known) => known.id === id))
    if (unknown.length === 0) return
  }
  const errors = unknown.map(({ field, id }): FieldError => {
    const message = `No requirement or pipeline has the type "${id}", so this rule could never read it. Correct it, or add the type first`
    return { field, code: 'unknown_type', message }
  })
  const [{ field, message }] = errors as [FieldError]
  throw new Problem('invalid', `The dossier type is not valid. ${field}: ${message}`, errors)
}

function namedBy({ rules }: DossierType): { field: string; id: string }[] {
  const typeIn = (path: string): string => path.split('.')[0] as string
  return rules.flatMap((rule, index) =>
    rule.check === 'equal'
      ? rule.fields.map((path, at) => ({ field: `rules.${index}.fields.${at}`, id: typeIn(path) }))
      : { field: `rules.${index}.field`, id: typeIn(rule.field) },
  )
}

async function* pipelinesOf(client: Client): AsyncGenerator<Pipeline> {
  yield (await readPipeline(client, DEFAULT)).body
  let cursor: string | null = null
  do {
    const page: { items: { body: Pipeline }[]; next: string | null } =
      await client.definitions.list<Pipeline>({ kind: kindOf(DEFAULT), cursor })
    for (const { body } of page.items) yield body
    cursor = page.next
  } while (cursor)
}
