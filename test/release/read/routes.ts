// What /openapi.json promises. A schema that has a name is described once, under that name.
import { ABSENT, type Fact, ordered, type Verb } from '../facts.ts'

export function routeFacts({ paths, components }): Fact[] {
  const facts: Fact[] = []
  const met = new Set<string>()

  function add(verb: Verb, path: string, schema, owner?: string, isRequired = true): void {
    const forms = ordered([...formsOf(verb, path, schema), ...(isRequired ? [] : [ABSENT])])
    facts.push({ key: `${verb} ${path}`, forms, owner })
  }

  function formsOf(verb: Verb, path: string, schema): string[] {
    if (schema.$ref) {
      const name = schema.$ref.split('/').at(-1)
      if (!met.has(`${verb} ${name}`)) {
        met.add(`${verb} ${name}`)
        add(verb, name, components.schemas[name])
      }
      return [name]
    }
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf
    if (choices) {
      const objects = schema.allOf ? [] : choices.filter(({ properties }) => properties)
      return choices.flatMap((choice) => {
        if (objects.length < 2 || !objects.includes(choice)) return formsOf(verb, path, choice)
        const tag = tagOf(choice)
        formsOf(verb, path + tag, choice)
        return [tag]
      })
    }
    const values = schema.enum ?? ('const' in schema && [schema.const])
    if (values) return values.map((value) => JSON.stringify(value))
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      add(verb, `${path}.${name}`, field, `${verb} ${path}`, !!schema.required?.includes(name))
    }
    if (schema.additionalProperties) add(verb, `${path}.*`, schema.additionalProperties)
    if (schema.items) add(verb, `${path}[]`, schema.items)
    schema.prefixItems?.forEach((item, at) => {
      add(verb, `${path}[${at}]`, item)
    })
    return [schema.type ?? 'any'].flat()
  }

  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path.replace('/v1/tenants/{tenant}/', '~/')}`
      const owner = `has ${route}`
      const { operationId, security, parameters = [], requestBody, responses } = operation
      const roles = operation['x-roles'] ?? [security.length > 0 ? 'any key' : 'no key']
      facts.push({ key: owner, forms: [operationId] })
      facts.push({ key: `has ${route} roles`, forms: ordered(roles) })
      for (const { name, in: place, schema, required } of parameters) {
        if (place !== 'path') add('takes', `${route} ${place}.${name}`, schema, owner, !!required)
      }
      for (const [type, { schema }] of Object.entries(requestBody?.content ?? {})) {
        // One more type of body takes nothing away.
        const isOnly = Object.keys(requestBody.content).length === 1
        add(
          'takes',
          `${route} ${typed('body', type)}`,
          schema,
          isOnly ? owner : undefined,
          requestBody.required,
        )
      }
      for (const [status, { content }] of Object.entries(responses)) {
        if (!content) facts.push({ key: `gives ${route} ${status}`, forms: [] })
        for (const [type, { schema }] of Object.entries(content ?? {})) {
          add('gives', status === 'default' ? 'errors' : `${route} ${typed(status, type)}`, schema)
        }
      }
    }
  }
  return facts
}

const typed = (what, type) => (type === 'application/json' ? what : `${what}(${type})`)

/** Tells one object of a union from the others, by its first constant field. */
function tagOf({ properties, required = [] }): string {
  for (const [name, field] of Object.entries(properties)) {
    const values = field.enum ?? ('const' in field ? [field.const] : [])
    if (values.length === 1) return `{${name}=${JSON.stringify(values[0])}}`
  }
  return `{${required[0] ?? Object.keys(properties)[0]}}`
}
