/**
 * Values never pass through Markdown or a URL parser as source. The author's text goes through with
 * a numbered hole for each, and the holes are filled last, once it is known where each one landed.
 */
export interface Filled {
  skeleton: string
  values: Value[]
}

export interface Value {
  raw: unknown
  text: string
  trusted: boolean
}

// Unicode keeps these three for a program's own use, and Markdown reads them as letters.
const HOLE = /[\uFDD0\uFDD1](\d+)\uFDD2/g
const BARE_URL = /((?:https?:\/\/|\uFDD1)[^\s<>"]*[^\s<>".,;:!?)\]'»”])/i
const PAST_THE_HOST = /^(https?:\/\/[^/?#\\]+[/?#]|mailto:|tel:)/i
const SCHEMES = ['http:', 'https:', 'mailto:', 'tel:']

export const isWebUrl = (text: string): boolean => /^https?:\/\/\S+$/i.test(text.trim())

export const withoutMarks = (source: string): string => source.replace(/[\uFDD0-\uFDD2]/g, '')

export function holeFor({ text, trusted }: Value, index: number): string {
  return `${trusted && isWebUrl(text) ? '\uFDD1' : '\uFDD0'}${index}\uFDD2`
}

export function asWritten(skeleton: string, values: Value[]): string {
  return skeleton.replace(HOLE, (_, index) => values[index]?.text ?? '')
}

/** The address, or undefined if it is none or if a guest's value would choose its host. */
export function asUrl(skeleton: string, values: Value[]): string | undefined {
  let url = ''
  let pastTheHost = false
  for (const [position, piece] of skeleton.split(HOLE).entries()) {
    const value = position % 2 === 1 ? values[Number(piece)] : undefined
    pastTheHost ||= PAST_THE_HOST.test(url)
    if (!value) url += piece
    else if (pastTheHost) url += encodeURIComponent(value.text).replaceAll('%40', '@')
    else if (value.trusted) url += value.text.trim()
    else return undefined
  }
  const parsed = URL.parse(url)
  if (!parsed || !SCHEMES.includes(parsed.protocol)) return undefined
  return /^[!#-;=?-[\]-~]+$/.test(url) ? url : parsed.href
}

/** Plain text at even positions, and addresses written out in it at odd ones. */
export const splitAtUrls = (skeleton: string): string[] => skeleton.split(BARE_URL)

/** For text with no markup. A phone or mail program still turns an address in it into a link. */
export function asPlainText({ skeleton, values }: Filled): string {
  return splitAtUrls(skeleton)
    .map((piece, position) =>
      position % 2 === 1 ? (asUrl(piece, values) ?? '') : asWritten(piece, values),
    )
    .join('')
}

/** The value of a template that is one variable and nothing else. */
export function soleValue({ skeleton, values }: Filled): Value | undefined {
  const [first] = values
  return first && skeleton === holeFor(first, 0) ? first : undefined
}
