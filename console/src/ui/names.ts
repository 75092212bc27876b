import type { Api } from '../api/client.ts'
import { WHOLE } from '../api/reads.ts'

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

/** It reads the list afresh, since saving under an id that is in use would replace what has it. */
export async function newId(
  api: Api,
  list: '/channels' | '/properties' | '/sources',
  name: string,
  fallback: string,
): Promise<string> {
  return freeId(idFrom(name, fallback), (await api.get(list, { query: WHOLE })).items)
}

/** Whether it is an id that the engine made, such as a run's. */
export const isId = (text = ''): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)
