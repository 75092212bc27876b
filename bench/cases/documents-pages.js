import { beside, goods, lines, MARGIN, paragraph, title } from '../invoices/blocks.js'
import { makeInvoice } from '../invoices/invoice.js'
import { seeded } from '../invoices/random.js'
import { openSheet } from '../invoices/sheet.js'

export const LOCALE = 'en-US'
export const LANGUAGES = ['spa', 'eng']

const SCANNER = { degrees: 0.7, blur: 0.5, noise: 8, quality: 70 }
const WEIGHTS = {
  full: { paper: [595, 842], dpi: 200 },
  light: { paper: [420, 298], dpi: 150 },
}

/** A PDF with a different invoice on each page, the settings to scan it with, and each one's order number. */
export async function batch(name, pages, weight) {
  const { paper, dpi } = WEIGHTS[weight]
  const sheet = await openSheet({ family: 'helvetica', size: 10.5, paper })
  const right = sheet.width - MARGIN
  const orders = []
  for (let page = 1; page <= pages; page++) {
    if (page > 1) sheet.newPage()
    const invoice = makeInvoice(seeded(`${name}:${page}`), {
      locale: LOCALE,
      currency: 'USD',
      lines: 18,
    })
    const order = invoice.pairs('order')
    orders.push(order[0][1].slice(-5))
    const top = title(sheet, invoice, MARGIN, 45)
    const y = beside(sheet, [...invoice.pairs('number', 'date'), ...order], top, { right })
    if (weight === 'light') continue
    lines(sheet, invoice.seller, MARGIN, top)
    const end = goods(sheet, invoice, y + 30, { underline: true })
    paragraph(
      sheet,
      invoice.words.prose,
      beside(sheet, invoice.pairs('subtotal', 'tax', 'total'), end, { right }) + 30,
    )
  }
  return { pdf: await sheet.save(), scanner: { ...SCANNER, dpi }, orders }
}

/** A rate counts only if the pages were really read. */
export function checkRead(text, orders) {
  const found = orders.filter((order) => text.includes(order)).length
  if (found < orders.length * 0.9)
    throw new Error(`Only ${found} of ${orders.length} pages were read.`)
}
