import type { Filed } from './rows.ts'

export interface Asked {
  id: string
  type: string | null
  /** The dossier's, when it was made. */
  version: number
  document: string | null
}

/**
 * By request, the document that fulfils it: one that was uploaded for it, or else one whose section
 * of that type came after it. A section fulfils one request of its type, and keeps the one it has.
 */
export function answersTo(requests: Asked[], filed: Filed[]): Map<string, string> {
  const answers = new Map<string, string>()
  const used = new Map<string, number>()

  function answer({ id, type }: Asked, by: Filed | undefined): void {
    if (!by) return
    answers.set(id, by.document)
    used.set(`${by.document} ${type}`, (used.get(`${by.document} ${type}`) ?? 0) + 1)
  }

  function fits({ type, version }: Asked, { document, types, arrivals }: Filed): boolean {
    if (type === null || (arrivals[type] ?? 0) <= version) return false
    return types.filter((its) => its === type).length > (used.get(`${document} ${type}`) ?? 0)
  }

  const claims: ((request: Asked, held: Filed) => boolean)[] = [
    (request, held) => held.request === request.id,
    (request, held) => held.document === request.document && fits(request, held),
    fits,
  ]
  for (const claim of claims) {
    for (const request of requests.filter(({ id }) => !answers.has(id))) {
      answer(
        request,
        filed.find((held) => claim(request, held)),
      )
    }
  }
  return answers
}
