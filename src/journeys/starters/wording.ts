export type StarterLanguage = 'es' | 'en'

export type Bilingual<Value> = Record<StarterLanguage, Value>

export type Letter = Bilingual<{ name: string; subject: string; body: string }>

/** Not every booking has a first name, and "Hola, :" is worse than no name. */
export const NAME = '{% if guest.firstName %}, {{ guest.firstName }}{% endif %}'

export const HELLO = {
  es: `Hola${NAME}:`,
  en: 'Hello{% if guest.firstName %} {{ guest.firstName }}{% endif %},',
}

export const SIGNED = {
  es: 'Un saludo,\nEl equipo de {{ property.name }}',
  en: 'Best wishes,\nThe team at {{ property.name }}',
}

/** Text that shows only where the property has set that variable. */
export function withVariable(name: string, text: string, otherwise = ''): string {
  const variable = `property.variables.${name}`
  const rest = otherwise && `{% else %}${otherwise}`
  return `{% if ${variable} %}${text.replace('%s', `{{ ${variable} }}`)}${rest}{% endif %}`
}

export const paragraphs = (...parts: string[]): string => parts.join('\n\n')
