// Layouts that measure how extraction does on what it has never met. Whoever tunes it must not read
// this file or its misses. Once one has guided a change, move it to tuning.js and write another.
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

/** A bold label, and its value straight after it. */
function runIn(s, [label, value], x, top) {
  s.text(`${label}:`, x, top, { bold: true })
  s.text(value, x + s.measure(`${label}: `, { bold: true }), top)
}

/** Labels, colons and values, each in a column of their own. */
function tabbed(s, pairs, x, top) {
  const colons = x + Math.max(...pairs.map(([label]) => s.measure(label))) + 8
  for (const [index, [label, value]] of pairs.entries()) {
    const y = top + index * s.leading
    s.text(label, x, y)
    s.text(':', colons, y)
    s.text(value, colons + 12, y)
  }
  return top + pairs.length * s.leading
}

/** A small printed label, and its value typed on the blank that follows it. */
function blank(s, [label, value], left, right, top) {
  const start = left + s.measure(label, { size: 8 }) + 5
  s.text(label, left, top + 1.5, { size: 8, grey: 0.25 })
  s.text(value, start + 6, top, { size: 10 })
  s.rule(start, top + 13, right, top + 13)
}

export const HELD_OUT = {
  // A Latin American tax authority's form, whose sums stay at the foot however short the list is.
  h7: {
    size: 9,
    draw(s, v, right) {
      const [middle, across] = [s.width / 2, right - LEFT]
      s.box(LEFT, 30, across, 24)
      s.text('ORIGINAL', middle, 37, { align: 'center', bold: true, size: 12 })
      s.box(LEFT, 54, across, 112)
      s.box(middle - 20, 54, 40, 36)
      s.text('A', middle, 62, { align: 'center', bold: true, size: 24 })
      s.rule(middle, 90, middle, 166)
      s.text(v.seller[0], LEFT + 10, 68, { bold: true, size: 14 })
      lines(s, v.seller.slice(1), LEFT + 10, 104, { bold: false })
      title(s, v, middle + 32, 66, { size: 18 })
      for (const [index, pair] of v.pairs('number', 'date', 'taxId').entries())
        runIn(s, pair, middle + 32, 104 + index * 18)
      s.box(LEFT, 170, across, 62)
      for (const [index, pair] of v.pairs('customer', 'due', 'order', 'delivered').entries())
        runIn(s, pair, index % 2 ? middle + 10 : LEFT + 10, index < 2 ? 179 : 213)
      s.text(v.address.join(', '), LEFT + 10, 196)
      goods(s, v, 240, { shade: 0.8 })
      const foot = s.height - 175
      s.box(LEFT, foot, across, 75)
      beside(s, v.pairs(...SUMS), foot + 18, {
        right: right - 10,
        flush: true,
        bold: true,
        mark: ':',
        gap: 35,
      })
      paragraph(s, v.words.prose, foot + 88)
      s.text(v.page(1, 1), middle, s.height - 40, { align: 'center', bold: true })
    },
  },
  // An online service for freelancers: airy columns, a large amount, and two lines to an item.
  h8: {
    size: 9.5,
    draw(s, v, right) {
      s.box(LEFT, 45, 44, 44, 0.3)
      s.text(v.seller[0][0], LEFT + 22, 56, { align: 'center', size: 26, bold: true, grey: 1 })
      lines(s, v.seller, right, 45, { align: 'right' })
      const [[billed, name], [owed, amount]] = v.pairs('customer', 'total')
      s.text(billed, LEFT, 140, { size: 8.5, grey: 0.35 })
      lines(s, [name, ...v.address], LEFT, 153, { bold: false })
      stacked(s, v.pairs('date', 'due'), 180, 140)
      stacked(s, v.pairs('number', 'order'), 325, 140)
      s.text(owed, right, 140, { align: 'right', size: 8.5, grey: 0.35 })
      s.text(amount, right, 154, { align: 'right', size: 17 })
      s.box(LEFT, 232, right - LEFT, 2.5, 0.3)
      s.text(v.headings[0], LEFT, 246, { grey: 0.35 })
      s.text(v.headings[3], right, 246, { align: 'right', grey: 0.35 })
      let y = 274
      for (const [item, count, price, sum] of v.rows) {
        s.text(item, LEFT, y)
        s.text(`${count} × ${price}`, LEFT, y + 14, { size: 8.5, grey: 0.35 })
        s.text(sum, right, y, { align: 'right' })
        s.box(LEFT, y + 30, right - LEFT, 0.6, 0.8)
        y += 40
      }
      y = beside(s, v.pairs('subtotal', 'tax'), y + 10, { left: 340, right })
      s.rule(340, y + 3, right, y + 3)
      y = beside(s, v.pairs('total'), y + 14, { left: 340, right, bold: true })
      paragraph(s, v.words.prose, y + 45)
    },
  },
  // French accounting software: a frame of fixed height, with a tax summary beside the sums.
  h9: {
    size: 9,
    draw(s, v, right) {
      s.text(v.seller[0], LEFT, 42, { bold: true, size: 16 })
      inline(s, v.pairs('taxId'), LEFT, lines(s, v.seller.slice(1), LEFT, 68, { bold: false }), {
        mark: ' :',
      })
      s.box(320, 85, right - 320, 76, 0.93)
      addressee(s, v, 332, 96, { mark: ' :' })
      title(s, v, LEFT, 140, { size: 18 })
      const ruled = { grid: true, shade: 0.85, align: 'center' }
      const top = headed(s, v.pairs('number', 'date', 'account'), 175, { ...ruled, right: 400 })
      const [edges, foot] = [[LEFT, 110, 330, 385, 460, right], s.height - 215]
      s.box(LEFT, top, right - LEFT, 20, 0.85)
      const coded = v.rows.map((row, index) => [`AR${1040 + index * 17}`, ...row])
      for (const [column, heading] of ['Ref.', ...v.headings].entries()) {
        const [from, to] = edges.slice(column)
        s.box(from, top, to - from, foot - top)
        s.text(heading, (from + to) / 2, top + 6, { align: 'center', bold: true })
        const [x, align] = column < 2 ? [from + 5, 'left'] : [to - 5, 'right']
        const cells = coded.map((row) => row[column])
        lines(s, cells, x, top + 28, { align, bold: false })
      }
      headed(s, v.pairs('subtotal', 'tax'), foot + 12, { ...ruled, right: 270 })
      inline(s, v.pairs('due'), LEFT, foot + 66, { mark: ' :', bold: true })
      beside(s, v.pairs(...SUMS), foot + 17, { left: 340, right: right - 5, strong: 0.85 })
      s.box(335, foot + 12, right - 335, 56)
      paragraph(s, v.words.prose, foot + 115)
    },
  },
  // A hotel's or a wholesaler's ledger, with a date on every line and the head on every page.
  h10: {
    lines: 27,
    size: 9.5,
    draw(s, v, right) {
      const [[when, day]] = v.pairs('delivered')
      const ledger = (page, rows) => {
        s.text(v.seller[0].toUpperCase(), s.width / 2, 38, { align: 'center', size: 17 })
        s.text(v.seller.slice(1).join(' · '), s.width / 2, 62, { align: 'center', size: 8.5 })
        title(s, v, LEFT, 98, { size: 13 })
        const under = tabbed(s, v.pairs('account', 'customer'), LEFT, 125)
        lines(s, v.address, LEFT, under, { bold: false })
        tabbed(s, v.pairs('number', 'date', 'due', 'taxId'), 305, 125)
        s.text(v.page(page, 2), right, s.height - 40, { align: 'right', size: 8.5 })
        s.rule(LEFT, 200, right, 200)
        const dated = rows.map(([item, count, , sum]) => [item, day, count, sum])
        const [item, count, , sum] = v.headings
        return table(s, [item, when, count, sum], dated, 200, { underline: true })
      }
      beside(s, [v.carried(22)], ledger(1, v.rows.slice(0, 22)), { right: right - 4 })
      s.newPage()
      const y = tabbed(s, v.pairs(...SUMS), 340, ledger(2, v.rows.slice(22)))
      for (const below of [2, 4.5]) s.rule(340, y + below, right, y + below)
      paragraph(s, v.words.prose, y + 45)
    },
  },
  // A tradesman's half-page pad, filled in by machine.
  h11: {
    paper: [595, 420],
    size: 9.5,
    draw(s, v, right) {
      s.box(25, 18, s.width - 50, s.height - 36)
      s.text(v.seller[0], LEFT, 34, { bold: true, size: 17 })
      s.text(v.seller.slice(1).join(', '), LEFT, 58)
      inline(s, v.pairs('taxId'), LEFT, 73, { mark: '' })
      const [[label, number], date, customer, due] = v.pairs('number', 'date', 'customer', 'due')
      s.box(right - 140, 30, 140, 20, 0.85)
      s.box(right - 140, 30, 140, 50)
      s.text(label.toUpperCase(), right - 70, 36, { align: 'center', bold: true })
      s.text(number, right - 70, 58, { align: 'center', size: 15 })
      blank(s, customer, LEFT, 295, 104)
      blank(s, date, 310, right, 104)
      blank(s, v.pairs('order')[0], LEFT, 295, 128)
      blank(s, due, 310, right, 128)
      const empty = Array.from({ length: 6 - v.rows.length }, () => ['', '', '', ''])
      const y = table(s, v.headings, [...v.rows, ...empty], 156, { grid: true })
      for (const [index, [name, amount]] of v.pairs(...SUMS).entries()) {
        const top = y - 6 + index * 22
        s.text(name.toUpperCase(), right - 118, top + 7, { align: 'right', bold: true })
        s.box(right - 110, top, 110, 22)
        s.text(amount, right - 6, top + 7, { align: 'right' })
      }
      paragraph(s, v.words.prose, y, { right: 290 })
    },
  },
  // A marketplace's invoice: a panel of what to pay, three addresses, then the order.
  h12: {
    size: 9.5,
    draw(s, v, right) {
      s.text(v.seller[0].toLowerCase(), LEFT, 42, { bold: true, size: 20 })
      title(s, v, right, 44, { align: 'right', size: 16, bold: false })
      lines(s, [v.pairs('customer')[0][1], ...v.address], LEFT + 20, 125, { bold: false })
      s.box(280, 90, right - 280, 105, 0.93)
      const panel = { left: 292, right: right - 12 }
      const under = beside(s, v.pairs('date', 'number', 'due'), 104, panel)
      s.rule(panel.left, under + 5, panel.right, under + 5)
      beside(s, v.pairs('total'), under + 18, { ...panel, bold: true })
      s.rule(LEFT, 220, right, 220)
      addressee(s, v, LEFT, 234)
      lines(s, [v.words.ship, ...v.consignee], 220, 234)
      inline(s, v.pairs('taxId'), 395, lines(s, v.seller, 395, 234), { mark: '' })
      s.rule(LEFT, 305, right, 305)
      let y = beside(s, v.pairs('delivered', 'order'), 319, { left: LEFT, gap: 40 })
      y = goods(s, v, y + 15, { underline: true })
      const [label, amount] = v.pairs('total')[0]
      s.text(label, 300, y, { bold: true, size: 14 })
      s.text(amount, right - 4, y, { align: 'right', bold: true, size: 14 })
      y = headed(s, v.pairs('subtotal', 'tax'), y + 28, {
        left: 296,
        align: 'right',
        underline: true,
      })
      paragraph(s, v.words.prose, y + 25)
      s.text(v.page(1, 1), right, s.height - 40, { align: 'right', size: 8 })
    },
  },
}
