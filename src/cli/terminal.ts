// Control characters, line separators, and the marks that reorder the text around them.
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`

/** On one line, with nothing that a terminal would obey. */
export function plain(text: string): string {
  return text.replaceAll('\n', '\\n').replace(UNSAFE, escaped)
}

/** The same for text whose line breaks are ours. JSON stays JSON, of the same value. */
export function plainLines(text: string): string {
  return text.split('\n').map(plain).join('\n')
}

/** What was asked for. */
export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.map(plain).join('\n')}\n`)
}

/** A remark for the person, which stays out of a pipe. */
export function tell(line: string): void {
  process.stderr.write(`${plain(line)}\n`)
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}
