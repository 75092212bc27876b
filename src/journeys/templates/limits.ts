import { Tokenizer, TokenKind } from 'liquidjs'
import { CertezaError } from '../../core/errors.ts'

const MOST_TAGS = 500
const LONGEST_TAG = 500
const MOST_TAG_CHARACTERS = 10_000
const MOST_OPERATIONS = 5000
const MOST_CPU_MICROSECONDS = 1_000_000
const MOST_CHARACTERS = 200_000
export const MOST_MEMORY = 200_000

/** The template cannot be read or rendered, and trying again will not help. */
export class TemplateError extends CertezaError {
  override name = 'TemplateError'
  readonly detail: string

  constructor(detail: string) {
    super('invalid_input', `The message's template cannot be used: ${detail}. Correct its text.`)
    this.detail = detail
  }
}

export function checkTags(source: string): void {
  const sizes = new Tokenizer(source)
    .readTopLevelTokens()
    .filter(({ kind }) => kind !== TokenKind.HTML)
    .map((token) => token.size())
  if (sizes.length > MOST_TAGS) {
    throw new TemplateError(`it has more than ${MOST_TAGS} variables and tags`)
  }
  if (sizes.some((size) => size > LONGEST_TAG)) {
    throw new TemplateError(`a variable or tag is longer than ${LONGEST_TAG} characters`)
  }
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_TAG_CHARACTERS) {
    throw new TemplateError(`its variables and tags pass ${MOST_TAG_CHARACTERS} characters in all`)
  }
}

export function characterBudget(): (characters: number) => void {
  let left = MOST_CHARACTERS
  return (characters) => {
    left -= characters
    if (left < 0) throw new TemplateError(`it gives more than ${MOST_CHARACTERS} characters`)
  }
}

/** Never reads the wall clock, so that a busy machine cannot fail a sound message. */
export function workBudget(): () => void {
  let operations = 0
  let start: NodeJS.CpuUsage | undefined
  return () => {
    if (++operations > MOST_OPERATIONS) {
      throw new TemplateError(`it takes more than ${MOST_OPERATIONS} operations`)
    }
    // One operation can be dear, such as comparing two long lists.
    if (operations % 50 !== 0) return
    start ??= process.cpuUsage()
    if (process.cpuUsage(start).user > MOST_CPU_MICROSECONDS) {
      throw new TemplateError('it takes more than a second of work')
    }
  }
}
