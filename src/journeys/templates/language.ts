import { canonicalLanguage } from '../model/values.ts'

const primary = (tag: string): string => tag.toLowerCase().split(/[-_]/)[0] ?? ''

/**
 * The guest's exact tag, then the same language in any region, then the base text. Dates follow the
 * text, never the guest alone: a French month has no place in a Spanish sentence.
 */
export function chooseVariant<Text>(
  base: NoInfer<Text>,
  baseLanguage: string,
  translations: Record<string, Text> | undefined,
  guestLanguage: string | null | undefined,
): { text: Text; language: string } {
  const fallback = { text: base, language: baseLanguage }
  if (!guestLanguage) return fallback
  const variants = Object.entries(translations ?? {}).map(([tag, text]) => ({
    text,
    language: tag.replaceAll('_', '-'),
  }))
  const wanted = primary(guestLanguage)
  const near = [...variants, fallback].filter(({ language }) => primary(language) === wanted)
  const tagged = (tag: string): typeof fallback | undefined =>
    near.find(({ language }) => language.toLowerCase() === tag.toLowerCase())
  const chosen =
    tagged(guestLanguage) ?? tagged(wanted) ?? near.at(near.includes(fallback) ? -1 : 0)
  if (!chosen) return fallback
  const tag = guestLanguage.includes('-') ? guestLanguage : chosen.language
  return { text: chosen.text, language: canonicalLanguage(tag) ?? baseLanguage }
}

const UNSUBSCRIBE = new Map([
  ['es', 'Darse de baja de estos mensajes'],
  ['ca', "Donar-se de baixa d'aquests missatges"],
  ['de', 'Diese Nachrichten abbestellen'],
  ['fr', 'Se désabonner de ces messages'],
  ['it', "Annulla l'iscrizione a questi messaggi"],
  ['nl', 'Afmelden voor deze berichten'],
  ['pt', 'Deixar de receber estas mensagens'],
])

export function unsubscribeLabel(language: string): string {
  return UNSUBSCRIBE.get(primary(language)) ?? 'Unsubscribe from these messages'
}
