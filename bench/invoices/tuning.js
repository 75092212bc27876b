// The layouts that extraction may be tuned on.
import {
  addressee,
  beside,
  goods,
  headed,
  inline,
  MARGIN as LEFT,
  lines,
  paragraph,
  stacked,
  table,
  title,
} from './blocks.js'
import { invoices } from './corpus.js'
import { MORE } from './tuning-more.js'

const SUMS = ['subtotal', 'tax', 'total']

export const TUNING = {
  classic: {
    draw(s, v, right) {
      inline(s, v.pairs('taxId'), LEFT, lines(s, v.seller, LEFT, 50))
      beside(s, v.pairs('number', 'date', 'due'), title(s, v, right, 45, { align: 'right' }), {
        right,
        mark: ':',
      })
      const y = goods(s, v, addressee(s, v, LEFT, 170, { mark: ':' }), { underline: true })
      paragraph(s, v.words.prose, beside(s, v.pairs(...SUMS), y, { right }) + 40)
    },
  },
  strip: {
    draw(s, v, right) {
      title(s, v, LEFT, 45)
      inline(s, v.pairs('taxId'), right, lines(s, v.seller, right, 45, { align: 'right' }), {
        align: 'right',
      })
      let y = headed(s, v.pairs('number', 'date', 'due', 'order'), addressee(s, v, LEFT, 130), {
        shade: 0.85,
      })
      y = goods(s, v, y, { shade: 0.85, zebra: true })
      beside(s, v.pairs(...SUMS), y, { right, strong: 0.85 })
    },
  },
  grid: {
    draw(s, v, right) {
      lines(s, v.seller, s.width / 2, 40, { align: 'center' })
      let y = headed(s, v.pairs('customer', 'taxId', 'account'), 110, {
        grid: true,
        align: 'center',
      })
      y = headed(s, v.pairs('due', 'date', 'number'), y, { grid: true, align: 'center' })
      y = goods(s, v, y, { grid: true })
      headed(s, v.pairs(...SUMS), y, { grid: true, align: 'right', left: 200, right })
    },
  },
  typewriter: {
    family: 'courier',
    draw(s, v, right) {
      let y = lines(s, [v.words.title, ...v.seller], LEFT, 50) + 15
      y =
        inline(s, v.pairs('taxId', 'number', 'delivered', 'date', 'due', 'customer'), LEFT, y) + 15
      y = goods(s, v, y)
      y = beside(s, v.pairs('units', ...SUMS), y, { left: 220, right, leaders: true })
      paragraph(s, v.words.prose, y + 30)
    },
  },
  sidebar: {
    draw(s, v, right) {
      s.box(0, 0, 190, s.height, 0.92)
      stacked(s, v.pairs('number', 'date', 'due', 'customer', 'taxId', 'order'), 22, 110)
      lines(s, v.seller, 210, title(s, v, 210, 45))
      const y = table(
        s,
        [v.headings[0], v.headings[3]],
        v.rows.map((row) => [row[0], row[3]]),
        160,
        { left: 206, underline: true },
      )
      paragraph(
        s,
        v.words.prose,
        beside(s, v.pairs(...SUMS), y, { left: 210, right: right - 4 }) + 30,
        { left: 210 },
      )
    },
  },
  banner: {
    draw(s, v, right) {
      s.box(0, 0, s.width, 90, 0.2)
      title(s, v, LEFT, 34, { grey: 1 })
      lines(s, v.seller, right, 22, { align: 'right', grey: 1 })
      addressee(s, v, LEFT, 120)
      beside(s, v.pairs('number', 'delivered', 'date', 'due', 'taxId'), 120, {
        right,
        flush: true,
        bold: true,
      })
      const y = goods(s, v, 240, { shade: 0.25 })
      beside(s, v.pairs(...SUMS), y, { right, flush: true, strong: 0.25 })
    },
  },
  twoPages: {
    lines: 24,
    draw(s, v, right) {
      const head = (page) => {
        lines(s, v.seller, LEFT, 40)
        s.text(v.page(page, 2), s.width / 2, s.height - 35, { align: 'center' })
        return inline(s, v.pairs('number', 'date'), right, 40, { align: 'right' })
      }
      inline(s, v.pairs('due', 'taxId'), right, head(1), { align: 'right' })
      let y = table(s, v.headings, v.rows.slice(0, 18), addressee(s, v, LEFT, 120), {
        underline: true,
      })
      beside(s, [v.carried(18)], y, { right })
      s.newPage()
      head(2)
      y = table(s, v.headings, v.rows.slice(18), 120, { underline: true })
      paragraph(s, v.words.prose, beside(s, v.pairs(...SUMS), y, { right, mark: ':' }) + 30)
    },
  },
  letter: {
    family: 'times',
    draw(s, v, right) {
      lines(s, v.seller, right, 50, { align: 'right' })
      inline(s, v.pairs('date'), right, addressee(s, v, LEFT, 120), { align: 'right' })
      let y = inline(s, v.pairs('number'), LEFT, 235, { mark: '', bold: true, size: 15 })
      y = goods(s, v, paragraph(s, v.words.prose, y + 18), { underline: true })
      y = beside(s, v.pairs(...SUMS), y, { left: LEFT + 4, right: right - 4 })
      inline(s, v.pairs('due'), LEFT, y + 30)
      s.rule(LEFT, s.height - 60, right, s.height - 60)
      inline(s, v.pairs('taxId'), s.width / 2, s.height - 50, { align: 'center', size: 8 })
    },
  },
  summaryFirst: {
    draw(s, v, right) {
      lines(s, v.seller, LEFT, title(s, v, LEFT, 40))
      s.box(right - 210, 40, 210, 95, 0.9)
      stacked(s, v.pairs('total', 'due'), right - 12, 52, { align: 'right' })
      let y = beside(s, v.pairs('customer', 'account', 'number', 'date', 'taxId'), 165, {
        left: LEFT,
        gap: 30,
      })
      y = goods(s, v, y + 20, { zebra: true, underline: true })
      beside(s, v.pairs(...SUMS), y, { right })
    },
  },
  form: {
    draw(s, v, right) {
      lines(s, v.seller, LEFT, title(s, v, LEFT, 40))
      beside(s, v.pairs('number', 'order', 'date', 'delivered', 'due', 'taxId'), 50, {
        right,
        ruled: true,
        bold: true,
      })
      lines(s, [v.words.ship, ...v.consignee], 320, 205)
      const y = goods(s, v, addressee(s, v, LEFT, 205), { grid: true, shade: 0.88 })
      paragraph(s, v.words.prose, y, { right: 250 })
      beside(s, v.pairs(...SUMS), y, { right: right - 5, ruled: true })
    },
  },
  receipt: {
    paper: [280, 520],
    size: 9,
    draw(s, v) {
      const edges = { left: 16, right: s.width - 16 }
      let y = lines(s, v.seller, s.width / 2, 24, { align: 'center' })
      y = inline(s, v.pairs('taxId'), s.width / 2, y, { align: 'center', mark: '' })
      y = inline(s, v.pairs('number', 'date', 'customer'), 16, y + 14) + 8
      s.rule(16, y, edges.right, y, [3, 2])
      y =
        beside(
          s,
          v.rows.map((row) => [`${row[1]} x ${row[0]}`, row[3]]),
          y + 10,
          edges,
        ) + 4
      s.rule(16, y, edges.right, y, [3, 2])
      paragraph(s, v.words.prose, beside(s, v.pairs(...SUMS, 'units'), y + 10, edges) + 20, edges)
    },
  },
  sumsInTable: {
    draw(s, v) {
      lines(s, v.seller, LEFT, title(s, v, s.width / 2, 40, { align: 'center' }))
      inline(s, v.pairs('number', 'customer', 'taxId'), LEFT, 150)
      inline(s, v.pairs('date', 'due', 'order'), 310, 150)
      const sums = v.pairs(...SUMS).map(([label, value]) => ['', '', label, value])
      paragraph(s, v.words.prose, table(s, v.headings, [...v.rows, ...sums], 220, { grid: true }))
    },
  },
}

/** The second group keeps the seed that it had while it was held out, and so its invoices. */
export async function* tuningInvoices() {
  yield* invoices('tuning', TUNING)
  yield* invoices('held-out', MORE)
}
