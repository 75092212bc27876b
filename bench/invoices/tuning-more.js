// More layouts that extraction may be tuned on. They were held out once.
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

const SUMS = ['subtotal', 'tax', 'total']

export const MORE = {
  h1: {
    draw(s, v, right) {
      inline(s, v.pairs('taxId'), LEFT, lines(s, v.seller, LEFT, 40), { mark: '' })
      title(s, v, right, 40, { align: 'right' })
      let y = beside(s, v.pairs('date', 'number', 'customer'), 130, {
        left: LEFT,
        flush: true,
        mark: ':',
        gap: 8,
      })
      y = goods(s, v, y + 20, { shade: 0.9, underline: true })
      paragraph(
        s,
        v.words.prose,
        beside(s, v.pairs(...SUMS), y, { right, flush: true, mark: ':' }) + 20,
      )
      s.rule(20, s.height - 170, s.width - 20, s.height - 170, [5, 3])
      lines(s, v.seller, LEFT, s.height - 155)
      headed(s, v.pairs('account', 'number', 'due', 'total'), s.height - 95, {
        grid: true,
        align: 'center',
      })
    },
  },
  h2: {
    paper: [842, 595],
    draw(s, v, right) {
      lines(s, v.seller, LEFT, title(s, v, LEFT, 35))
      addressee(s, v, 320, 45)
      lines(s, [v.words.ship, ...v.consignee], 580, 45)
      let y = headed(s, v.pairs('taxId', 'number', 'delivered', 'date', 'due'), 140, {
        underline: true,
        align: 'center',
      })
      y = goods(s, v, y, { zebra: true })
      paragraph(
        s,
        v.words.prose,
        headed(s, v.pairs('units', ...SUMS), y, { left: 300, right, shade: 0.88, align: 'right' }),
      )
    },
  },
  h3: {
    draw(s, v, right) {
      lines(s, v.seller, LEFT, title(s, v, LEFT, 40))
      const across = (right - LEFT) / 3
      const cells = (ids, top) => {
        for (const [index, [label, value]] of v.pairs(...ids).entries()) {
          const x = LEFT + index * across
          s.box(x, top, across, 36)
          s.text(label.toUpperCase(), x + 4, top + 4, { size: 7.5 })
          s.text(value, x + 12, top + 19)
        }
        return top + 36
      }
      const y = goods(
        s,
        v,
        cells(['date', 'delivered', 'due'], cells(['customer', 'taxId', 'number'], 140)) + 20,
        { grid: true },
      )
      paragraph(s, v.words.prose, cells(SUMS, y) + 25)
    },
  },
  h4: {
    draw(s, v, right) {
      const joined = (...ids) =>
        v
          .pairs(...ids)
          .map(([label, value]) => `${label}: ${value}`)
          .join('  |  ')
      inline(s, v.pairs('number'), LEFT, 50, { mark: '', size: 18, bold: true })
      s.text(joined('date', 'due'), LEFT, 82, { size: 9 })
      let y = goods(s, v, addressee(s, v, LEFT, 125), { underline: true })
      y = inline(s, v.pairs('subtotal', 'tax'), right, y, { align: 'right' })
      inline(s, v.pairs('total'), right, y + 8, { align: 'right', bold: true, size: 15 })
      paragraph(s, v.words.prose, y + 70)
      s.text(`${v.seller[0]}  |  ${joined('taxId')}`, s.width / 2, s.height - 45, {
        align: 'center',
        size: 8.5,
      })
    },
  },
  h5: {
    lines: 14,
    draw(s, v, right) {
      lines(s, v.seller, LEFT, 45)
      addressee(s, v, right, 45, { align: 'right' })
      let y = beside(s, v.pairs('number', 'due', 'date', 'taxId'), title(s, v, LEFT, 135), {
        left: LEFT,
        right: 380,
        leaders: true,
      })
      y = beside(s, v.pairs('total', 'tax', 'subtotal'), y + 30, {
        left: LEFT + 5,
        ruled: true,
        gap: 60,
      })
      paragraph(s, v.words.prose, y + 30)
      s.text(v.page(1, 2), right, s.height - 40, { align: 'right' })
      s.newPage()
      y = goods(s, v, inline(s, v.pairs('number', 'delivered'), LEFT, 45) + 20, { shade: 0.85 })
      beside(s, v.pairs('units'), y, { right })
      s.text(v.page(2, 2), right, s.height - 40, { align: 'right' })
    },
  },
  h6: {
    draw(s, v, right) {
      title(s, v, LEFT, 45, { grey: 0.4 })
      inline(s, v.pairs('taxId'), LEFT, lines(s, v.seller, LEFT, 90))
      headed(s, v.pairs('date', 'number'), 45, {
        left: 290,
        shade: 0.3,
        grid: true,
        align: 'center',
      })
      headed(s, v.pairs('account', 'order'), 100, {
        left: 290,
        shade: 0.3,
        grid: true,
        align: 'center',
      })
      s.box(LEFT, 180, 230, s.leading * 4 + 12)
      const top = addressee(s, v, LEFT + 8, 188) + 15
      const [name, count, price, amount] = v.headings
      const y = table(
        s,
        [count, name, price, amount],
        v.rows.map(([a, b, ...rest]) => [b, a, ...rest]),
        top,
        { underline: true, align: 'left' },
      )
      paragraph(s, v.words.prose, y, { right: 300 })
      stacked(s, v.pairs(...SUMS), right, y, { align: 'right' })
    },
  },
}
