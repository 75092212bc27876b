// Values made from the JSON Schemas of /openapi.json.

const FORMATS = {
  uuid: '018f0000-0000-7000-8000-000000000000',
  'date-time': '2030-01-01T00:00:00Z',
  date: '2030-01-01',
  email: 'guest@mail.example',
}
const TEXTS = ['sample', 'en', '09:00', '1h', '+34600000000', 'EUR']
// What a schema checks in code, and so cannot describe.
const BY_FIELD = { timeZone: 'UTC', locale: 'en', language: 'en' }

/** `receiver` is the URL of a server of the test's own, for whatever asks for one. */
export function sampler(document, receiver) {
  /** With references followed, and the first of any alternatives. */
  function resolved(schema) {
    if (schema.$ref) return resolved(document.components.schemas[schema.$ref.split('/').at(-1)])
    const alternatives = schema.oneOf ?? schema.anyOf
    if (alternatives) return { ...resolved(alternatives[0]), alternatives }
    if (!schema.allOf) return schema
    const parts = schema.allOf.map(resolved)
    return Object.assign({}, ...parts, {
      properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
      required: parts.flatMap(({ required = [] }) => required),
    })
  }

  function typesOf(given) {
    const { type, alternatives } = resolved(given)
    return alternatives ? alternatives.flatMap(typesOf) : [type].flat()
  }

  /** The least that the schema accepts. */
  function sample(given, field = '') {
    const schema = resolved(given)
    const known = schema.const ?? schema.enum?.[0] ?? schema.examples?.[0] ?? schema.default
    if (known !== undefined) return known
    switch (typesOf(schema)[0]) {
      case 'object':
        return Object.fromEntries(
          (schema.required ?? []).map((name) => [
            name,
            sample(schema.properties?.[name] ?? {}, name),
          ]),
        )
      case 'array':
        return Array.from({ length: schema.minItems ?? 0 }, () => sample(schema.items, field))
      case 'integer':
      case 'number':
        return Math.min(Math.max(schema.minimum ?? 1, 1), schema.maximum ?? Infinity)
      case 'boolean':
        return false
      default:
        if (schema.format === 'uri' || /url$/i.test(field)) return `${receiver}/hook`
        return (
          FORMATS[schema.format] ??
          BY_FIELD[field] ??
          TEXTS.find((text) => new RegExp(schema.pattern ?? '').test(text))
        )
    }
  }

  /** Copies of `valid`, each with one fault, as [where and what, value]. A field of any value has none. */
  function* faults(given, valid, path = 'body', depth = 0) {
    const schema = resolved(given)
    const types = typesOf(schema)
    if (types.includes(undefined)) return
    const wrong = [
      ['boolean', true],
      ['array', [[]]],
      ['string', 'text'],
    ].find(([type]) => !types.includes(type))
    if (wrong) yield [`${path} of the wrong type`, wrong[1]]
    if (typeof valid === 'string') {
      yield [`${path} with NUL`, `${valid}\0x`]
      yield [`${path} with a lone surrogate`, `${valid}\ud800`]
    }
    if (typeof valid === 'number') yield [`${path} too great`, 1e300]
    if (depth === 3) return
    for (const [name, inner] of Object.entries(schema.properties ?? {})) {
      for (const [what, value] of faults(
        inner,
        valid?.[name] ?? sample(inner, name),
        `${path}.${name}`,
        depth + 1,
      )) {
        yield [what, { ...valid, [name]: value }]
      }
    }
    if (!schema.items) return
    for (const [what, value] of faults(
      schema.items,
      valid?.[0] ?? sample(schema.items),
      `${path}[0]`,
      depth + 1,
    )) {
      yield [what, [value]]
    }
  }

  return { sample, faults }
}
