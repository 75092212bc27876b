import { VARIABLES } from '../model/fields.ts'
import type { MessageStep } from '../model/messages.ts'
import type { Property } from '../model/property.ts'
import { canonicalLanguage, isEmailAddress } from '../model/values.ts'
import { asUrl, asWritten, isWebUrl } from '../templates/holes.ts'
import { TemplateError } from '../templates/limits.ts'
import { fill } from '../templates/liquid.ts'
import { linksOf, writtenUrls } from '../templates/markdown.ts'
import { settingOf } from '../templates/render.ts'
import { unknownVariables } from '../templates/variables.ts'
import { type Finding, finding } from './findings.ts'
import { SAMPLE_GUEST, sampleReservation } from './sample.ts'
import { staffAddress } from './send.ts'

interface Source {
  field: string
  text: string
  kind: 'plain' | 'markdown' | 'url' | 'id' | 'json'
}

// As a card shows a variable, or as other mail programs write one. A link's words are none.
const PLACEHOLDER =
  /[[{]\s*(nombre|apellidos?|((first|last|full|hotel)[ _]?)?name)\b[\p{L} ]{0,20}[\]}](?!\()/iu

/** The slips of someone who edits around the braces, by the words that Liquid has for them. */
const SLIPS = {
  missing_endif: /^tag \{%-?\s*if\b.*%\} not closed/s,
  missing_if: /^tag "(endif|else)" not found/,
  missing_braces: /^(tag|output) ".*not closed/s,
}

function unreadable(field: string, detail: string): Finding {
  const slip = Object.entries(SLIPS).find(([, words]) => words.test(detail))?.[0]
  return finding('invalid_template', field, { detail, slip })
}

function jsonSources(node: unknown, field: string): Source[] {
  if (typeof node === 'string') return [{ field, text: node, kind: 'json' }]
  if (typeof node !== 'object' || node === null) return []
  return Object.entries(node).flatMap(([key, inner]) => jsonSources(inner, `${field}.${key}`))
}

function sourcesOf(step: MessageStep): Source[] {
  if (step.type === 'webhook') {
    return [{ field: 'url', text: step.url.trim(), kind: 'url' }, ...jsonSources(step.body, 'body')]
  }
  type Text = Partial<Record<'subject' | 'body' | 'template', string>> & { variables?: object }
  const read = ({ subject, body, template, variables }: Text, prefix: string): Source[] => {
    const texts: [string, string | undefined, Source['kind']][] = [
      ['subject', subject, 'plain'],
      ['body', body, step.type === 'email' ? 'markdown' : 'plain'],
      ['template', template, 'id'],
    ]
    for (const [key, text] of Object.entries(variables ?? {})) {
      texts.push([`variables.${key}`, text, 'plain'])
    }
    return texts.flatMap(([field, text, kind]) =>
      text === undefined ? [] : [{ field: prefix + field, text, kind }],
    )
  }
  const translated = Object.entries<Text>(step.translations ?? {})
  return [
    read(step, ''),
    ...translated.map(([tag, text]) => read(text, `translations.${tag}.`)),
  ].flat()
}

function checkVariables({ field, text }: Source, property: Property): Finding[] {
  return unknownVariables(text, property).flatMap(({ name, suggestion, optional }) => {
    if (!name.startsWith(VARIABLES)) return finding('unknown_variable', field, { name, suggestion })
    const params = { name: name.slice(VARIABLES.length), suggestion }
    if (!optional) return finding('missing_property_variable', field, params)
    return suggestion?.startsWith(VARIABLES) ? finding('similar_variable', field, params) : []
  })
}

/** Renders for a sample guest, which finds endless loops and links that would be dropped. */
function checkTrial({ field, text, kind }: Source, property: Property): Finding[] {
  const facts = { property, guest: SAMPLE_GUEST, reservation: sampleReservation(new Date(0)) }
  const rendering = { journey: {}, facts, unsubscribeUrl: 'https://unsubscribe.example/' }
  const setting = settingOf(rendering, property.language)
  const formatting = { ...setting.formatting, isTrial: true }
  const { skeleton, values } = fill(text, { ...setting, formatting })
  const links =
    kind === 'url' ? [skeleton] : (kind === 'markdown' ? linksOf : writtenUrls)(skeleton)
  const broken = links.find((link) => {
    const url = asUrl(link, values)
    return !url || (kind === 'url' && !isWebUrl(url))
  })
  if (broken === undefined) {
    const typed = kind === 'json' ? undefined : PLACEHOLDER.exec(skeleton)?.[0]
    return typed ? [finding('typed_placeholder', field, { text: typed })] : []
  }
  const shown = values.map((value) => (value.trusted ? value : { ...value, text: '{{ … }}' }))
  return [
    finding('invalid_link', field, { link: asWritten(broken, shown).slice(0, 200).toWellFormed() }),
  ]
}

function checkSource(source: Source, property: Property): Finding[] {
  const { field, text, kind } = source
  if (text.trim() === '') return kind === 'json' ? [] : [finding('empty_text', field)]
  if (kind === 'id') return []
  try {
    const unknown = checkVariables(source, property)
    const refused = unknown.some(({ code }) => code !== 'similar_variable')
    return refused ? unknown : [...unknown, ...checkTrial(source, property)]
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error
    return [unreadable(field, error.detail)]
  }
}

export function languagesOf(step: MessageStep): string[] {
  const tags = step.type === 'webhook' ? [] : Object.keys(step.translations ?? {})
  return tags.map((tag) => canonicalLanguage(tag) ?? tag)
}

export function checkText(step: MessageStep, property: Property): Finding[] {
  const findings = sourcesOf(step).flatMap((source) => checkSource(source, property))
  if (step.type === 'email' && step.to && !isEmailAddress(staffAddress(step.to, property))) {
    findings.push(finding('invalid_recipient', 'to'))
  }
  const language = languagesOf(step).find((tag, index, tags) => tags.indexOf(tag) !== index)
  if (language) findings.push(finding('repeated_language', 'translations', { language }))
  return findings
}
