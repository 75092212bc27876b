import { asPlainText, asUrl, asWritten, type Filled } from './holes.ts'
import { targetOf, tokensOf } from './markdown.ts'

/** The text part of a mail: the same words with no markup, and each link's address after it. */
export function bodyText({ skeleton, values }: Filled): string {
  let text = ''
  /** For each open list, its next number, or undefined for bullets. */
  const lists: (number | undefined)[] = []
  const links: { url?: string; start: number }[] = []
  for (const token of tokensOf(skeleton)) {
    switch (token.type) {
      case 'text':
        text += asPlainText({ skeleton: token.content, values })
        break
      case 'code_inline':
      case 'image':
        text += asWritten(token.content, values)
        break
      case 'fence':
        text += `${asWritten(token.content, values)}\n`
        break
      case 'link_open':
        links.push({ url: asUrl(targetOf(token), values), start: text.length })
        break
      case 'link_close': {
        const { url, start } = links.pop() ?? {}
        const shown = url?.replace(/^(mailto|tel):/i, '')
        if (shown && text.slice(start) !== shown) text += ` (${shown})`
        break
      }
      case 'bullet_list_open':
        lists.push(undefined)
        break
      case 'ordered_list_open':
        lists.push(Number(token.attrGet('start') ?? 1))
        break
      case 'list_item_open': {
        const number = lists.pop()
        text += `${'  '.repeat(lists.length)}${number === undefined ? '-' : `${number}.`} `
        lists.push(number === undefined ? undefined : number + 1)
        break
      }
      case 'bullet_list_close':
      case 'ordered_list_close':
        lists.pop()
        if (lists.length === 0) text += '\n'
        break
      case 'paragraph_close':
      case 'heading_close':
        text += lists.length > 0 ? '\n' : '\n\n'
        break
      case 'th_close':
      case 'td_close':
        text += '\t'
        break
      case 'softbreak':
      case 'hardbreak':
      case 'tr_close':
      case 'table_close':
        text += '\n'
        break
      case 'hr':
        text += '---\n\n'
    }
  }
  return text.replaceAll('\t\n', '\n').trim()
}
