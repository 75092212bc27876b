/** Without accents or capitals, for comparing what people type. */
export const plain = (text: string): string =>
  text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().trim()

/** "Peñón del Águila" gives `penon-del-aguila`. A name in another script gives the fallback. */
export const idFrom = (name: string, fallback: string): string =>
  plain(name)
    .match(/[a-z\d]+/g)
    ?.join('-')
    .slice(0, 50) ?? fallback

export function freeId(wanted: string, taken: { id: string }[]): string {
  const ids = new Set(taken.map(({ id }) => id))
  let id = wanted
  for (let count = 2; ids.has(id); count++) id = `${wanted}-${count}`
  return id
}

/** "Enlace del spa" gives `enlaceDelSpa`. A name that a template can already use stays as it is. */
export function variableFrom(name: string): string {
  const words = name.normalize().match(/\p{L}[\p{L}\d_]*|\d+/gu) ?? []
  if (words.length === 1) return words.join('')
  return words
    .map((word, at) => (at ? word.charAt(0).toUpperCase() + word.slice(1) : word.toLowerCase()))
    .join('')
}
