import type { Token } from 'markdown-it'
import { asUrl, asWritten, type Filled, splitAtUrls, type Value } from './holes.ts'
import { escapeHtml, targetOf, tokensOf } from './markdown.ts'

const CELL = 'padding:6px 12px 6px 0;border-bottom:1px solid #e2e5e9;text-align:left'
const LINK = 'color:#0b5cad'

/** Inline, as many mail programs drop a style sheet. */
const STYLES: Record<string, string> = {
  p: 'margin:0 0 16px',
  h1: 'margin:0 0 16px;font-size:24px;line-height:1.25',
  h2: 'margin:24px 0 12px;font-size:20px;line-height:1.25',
  h3: 'margin:20px 0 8px;font-size:17px',
  ul: 'margin:0 0 16px;padding-left:24px',
  ol: 'margin:0 0 16px;padding-left:24px',
  blockquote: 'margin:0 0 16px;padding-left:16px;border-left:3px solid #c9ced6',
  hr: 'margin:24px 0;border:0;border-top:1px solid #e2e5e9',
  table: 'margin:0 0 16px;width:100%;border-collapse:collapse',
  th: CELL,
  td: CELL,
}

const words = (skeleton: string, values: Value[]): string =>
  escapeHtml(asWritten(skeleton, values)).replaceAll('\n', '<br>')

const anchor = (url: string): string => `<a href="${escapeHtml(url)}" style="${LINK}">`

function linkedWords(skeleton: string, values: Value[]): string {
  const pieces = splitAtUrls(skeleton).map((piece, position) => {
    if (position % 2 === 0) return words(piece, values)
    const url = asUrl(piece, values)
    return url ? `${anchor(url)}${escapeHtml(url)}</a>` : ''
  })
  return pieces.join('')
}

function image(token: Token, values: Value[]): string {
  const url = asUrl(targetOf(token), values)
  const alt = escapeHtml(asWritten(token.content, values))
  return url
    ? `<img src="${escapeHtml(url)}" alt="${alt}" style="max-width:100%;height:auto">`
    : alt
}

function tag(token: Token): string {
  if (token.hidden) return ''
  if (token.nesting < 0) return `</${token.tag}>${token.block ? '\n' : ''}`
  const style = [STYLES[token.tag], token.attrGet('style')].filter(Boolean).join(';')
  const start = token.attrGet('start')
  return `<${token.tag}${start ? ` start="${start}"` : ''}${style ? ` style="${style}"` : ''}>`
}

export function bodyHtml({ skeleton, values }: Filled): string {
  const links: (string | undefined)[] = []
  const pieces = tokensOf(skeleton).map((token) => {
    switch (token.type) {
      case 'text':
        return (links.length > 0 ? words : linkedWords)(token.content, values)
      case 'link_open': {
        const url = asUrl(targetOf(token), values)
        links.push(url)
        return url ? anchor(url) : ''
      }
      case 'link_close':
        return links.pop() ? '</a>' : ''
      case 'image':
        return image(token, values)
      case 'softbreak':
      case 'hardbreak':
        return '<br>\n'
      case 'code_inline':
        return `<code>${words(token.content, values)}</code>`
      case 'fence':
        return `<pre style="white-space:pre-wrap">${words(token.content, values)}</pre>\n`
      default:
        return tag(token)
    }
  })
  return pieces.join('')
}

export interface Page {
  language: string
  subject: string
  sender: string
  body: string
  unsubscribe?: { label: string; url: string }
}

/** One column of at most 600 pixels, in a table because Outlook ignores widths on anything else. */
export function pageHtml({ language, subject, sender, body, unsubscribe }: Page): string {
  const leave = unsubscribe
    ? `<br>\n${anchor(unsubscribe.url)}${escapeHtml(unsubscribe.label)}</a>`
    : ''
  return `<!doctype html>
<html lang="${escapeHtml(language)}">
<head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(subject)}</title></head>
<body style="margin:0;padding:16px 8px;background:#f3f4f6">
<table role="presentation" align="center" width="600" cellspacing="0"
 style="width:100%;max-width:600px;table-layout:fixed;overflow-wrap:break-word;
 font:16px/1.55 Helvetica,Arial,sans-serif;color:#1f2733">
<tr><td dir="auto" style="padding:28px 24px 12px;background:#fff;border-radius:8px">
${body}</td></tr>
<tr><td style="padding:16px;text-align:center;font-size:13px;color:#566070">
${escapeHtml(sender)}${leave}</td></tr>
</table>
</body>
</html>
`
}
