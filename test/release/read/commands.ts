import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { ABSENT, type Fact, ordered } from '../facts.ts'

export function commandFacts(command: Command, path = command.name()): Fact[] {
  const owner = `has ${path}`
  const facts: Fact[] = [{ key: owner, forms: [] }]
  const quoted = (choices) => choices?.map((choice) => JSON.stringify(choice))
  command.registeredArguments.forEach(({ argChoices, required, variadic }, place) => {
    const forms = [...(quoted(argChoices) ?? ['text']), variadic && 'several', !required && ABSENT]
    facts.push({
      key: `takes ${path} <${place + 1}>`,
      forms: ordered(forms.filter(Boolean)),
      owner,
    })
  })
  for (const option of command.options) {
    const { long, short, argChoices, required, mandatory, envVar, defaultValue } = option
    const values = quoted(argChoices) ?? [required ? 'text' : 'no value']
    const forms = ordered(mandatory ? values : [...values, ABSENT])
    facts.push({ key: `takes ${path} ${long}`, forms, owner })
    for (const [what, value] of Object.entries({
      short,
      variable: envVar,
      default: defaultValue,
    })) {
      if (value !== undefined)
        facts.push({ key: `has ${path} ${long} ${what}`, forms: [String(value)] })
    }
  }
  return [
    ...facts,
    ...command.commands.flatMap((sub) => commandFacts(sub, `${path} ${sub.name()}`)),
  ]
}

/** Those that the code under `folder` reads by name, rather than through a flag. */
export function variableFacts(folder: string): Fact[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [
      ...readFileSync(join(folder, file), 'utf8').matchAll(/(?:env\.|')((?:CERTEZA|AWS)_\w+)/g),
    ])
    .map(([, name]) => ({ key: `has variable ${name}`, forms: [] }))
}
