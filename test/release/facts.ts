// The public surface is a list of facts, one a line: `takes POST /runs body.key: string | absent`.
// `takes` is what a user passes in, `gives` what they get back, and `has` anything else.

export type Verb = 'takes' | 'gives' | 'has'

export interface Fact {
  /** Its verb and its path. */
  key: string
  /** What it may be. `absent` means that it may be left out. */
  forms: string[]
  /** The key of the object, function or command that it is part of. */
  owner?: string
}

export const ABSENT = 'absent'

const isEmpty = (form: string): boolean => form === ABSENT || form === 'null'
/** A status, a code or a kind of object, of which a later release may have more. */
const isChoice = (form: string): boolean => /^("|\d|\{.+=)/.test(form)

export function lineOf({ key, forms }: Fact): string {
  return forms.length > 0 ? `${key}: ${forms.join(' | ')}` : key
}

/** Lines with the same key add up, so that a list only ever grows. */
function parse(list: string): Map<string, Set<string>> {
  const listed = new Map<string, Set<string>>()
  for (const line of list.split(/\r?\n/).filter(Boolean)) {
    const [key = '', ...rest] = line.split(': ')
    const forms = rest.length > 0 ? rest.join(': ').split(' | ') : []
    listed.set(key, new Set([...(listed.get(key) ?? []), ...forms]))
  }
  return listed
}

/** What has changed so as to break a user of the list, and the lines that the list lacks. */
export function compare(list: string, facts: Fact[]): { broken: string[]; unlisted: string[] } {
  const listed = parse(list)
  const today = parse(facts.map(lineOf).join('\n'))
  const broken = [...listed.keys()].filter((key) => !today.has(key)).map((key) => `${key} is gone`)
  const owners = new Map(facts.map(({ key, owner }) => [key, owner]))
  const inUse = new Set(facts.filter(({ key }) => listed.has(key)).map(({ owner }) => owner))
  const unlisted: string[] = []
  for (const [key, forms] of today) {
    const before = listed.get(key)
    const owner = owners.get(key)
    if (before) broken.push(...changes(key, before, forms))
    else if (owner && key.startsWith('takes ') && !forms.has(ABSENT)) {
      if (listed.has(owner) || inUse.has(owner)) broken.push(`${key} is new and required`)
    }
    if (!before || [...forms].some((form) => !before.has(form))) {
      unlisted.push(lineOf({ key, forms: [...forms] }))
    }
  }
  return { broken, unlisted }
}

function changes(key: string, before: Set<string>, now: Set<string>): string[] {
  const isGiven = key.startsWith('gives ')
  const lost = [...before].filter((form) => !now.has(form) && !(isGiven && isEmpty(form)))
  const gained = [...now].filter((form) => isGiven && !before.has(form) && !isChoice(form))
  return [
    ...lost.map((form) => `${key} ${form === ABSENT ? 'is now required' : `is no longer ${form}`}`),
    ...gained.map((form) => `${key} may now be ${form}`),
  ]
}

/** The list with these lines in their places. */
export function withLines(list: string, lines: string[]): string {
  const path = (line: string): string => line.slice(line.indexOf(' ') + 1).replace(/: .*/, '')
  const all = [...list.split(/\r?\n/).filter(Boolean), ...lines]
  all.sort((a, b) => Number(path(a) > path(b)) - Number(path(a) < path(b)))
  return `${all.join('\n')}\n`
}

/** Forms in one order, whatever order their source has them in. */
export function ordered(forms: string[]): string[] {
  const all = [...new Set(forms)].sort()
  return [...all.filter((form) => !isEmpty(form)), ...all.filter(isEmpty).reverse()]
}
