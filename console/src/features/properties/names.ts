/** "Enlace del spa" gives `enlaceDelSpa`. A name that a template can already use stays as it is. */
export function variableFrom(name: string): string {
  const words = name.normalize().match(/\p{L}[\p{L}\d_]*|\d+/gu) ?? []
  if (words.length === 1) return words.join('')
  return words
    .map((word, at) => (at ? word.charAt(0).toUpperCase() + word.slice(1) : word.toLowerCase()))
    .join('')
}
