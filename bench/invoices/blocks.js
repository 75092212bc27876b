// The parts that layouts are made of. Each is given its top, and gives the top of what may follow.

export const MARGIN = 45

/** Lines of text, the first in bold. */
export function lines(sheet, texts, x, top, style = {}) {
  for (const [index, text] of texts.entries())
    sheet.text(text, x, top + index * sheet.leading, { bold: index === 0, ...style })
  return top + texts.length * sheet.leading
}

/** "Label: value" as one run of text a line. */
export function inline(sheet, pairs, x, top, { mark = ':', ...style } = {}) {
  const texts = pairs.map(([label, value]) => `${label}${mark} ${value}`)
  return lines(sheet, texts, x, top, { bold: false, ...style })
}

/**
 * Labels in one column and values in the next, from `left` or up to `right` or both. Values are
 * flush right where there is a `right`.
 */
export function beside(sheet, pairs, top, options) {
  const { mark = '', gap = 18, flush, ruled, leaders, strong, bold } = options
  const widest = (side) =>
    Math.max(...pairs.map((pair) => sheet.measure(pair[side] + mark, { bold: true })))
  const left = options.left ?? options.right - widest(1) - gap - widest(0)
  const middle = left + widest(0)
  const right = options.right ?? middle + gap + widest(1)
  const step = sheet.leading + (ruled || strong ? 5 : 0)
  for (const [index, [label, value]] of pairs.entries()) {
    const y = top + index * step
    const last = strong !== undefined && index === pairs.length - 1
    const band = [y - (step - sheet.size) / 2, step]
    if (last) sheet.box(left - 5, band[0], right - left + 10, step, strong)
    const style = { bold: last, grey: last && strong < 0.5 ? 1 : 0 }
    const end = sheet.text(label + mark, flush ? middle : left, y, {
      ...style,
      bold: bold || last,
      align: flush ? 'right' : 'left',
    })
    if (options.right) sheet.text(value, right, y, { ...style, align: 'right' })
    else sheet.text(value, middle + gap, y, style)
    if (leaders) {
      const room = right - sheet.measure(value, style) - end - 10
      sheet.text('.'.repeat(Math.max(0, room / sheet.measure('.'))), end + 4, y)
    }
    if (ruled) {
      sheet.box(left - 5, band[0], right - left + 10, step)
      sheet.rule(middle + gap / 2, band[0], middle + gap / 2, band[0] + step)
    }
  }
  return top + pairs.length * step
}

/** Each value under its label, one pair below another. */
export function stacked(sheet, pairs, x, top, style = {}) {
  const step = sheet.leading * 2.5
  for (const [index, [label, value]] of pairs.entries()) {
    sheet.text(label, x, top + index * step, { ...style, size: sheet.size - 1, grey: 0.35 })
    sheet.text(value, x, top + index * step + sheet.leading * 0.9, { ...style, bold: true })
  }
  return top + pairs.length * step
}

/** Headings over rows. Columns are as wide as their text, and share what room is left. */
export function table(sheet, headings, rows, top, options = {}) {
  const {
    left = MARGIN,
    right = sheet.width - MARGIN,
    shade,
    grid,
    zebra,
    underline,
    align,
  } = options
  const all = [headings, ...rows]
  const needed = headings.map((_, column) =>
    Math.max(...all.map((row) => sheet.measure(row[column], { bold: true }))),
  )
  const spare = (right - left - needed.reduce((sum, each) => sum + each)) / headings.length
  const step = sheet.leading + 5
  for (const [index, row] of all.entries()) {
    const y = top + index * step
    const heading = index === 0
    if (heading && shade !== undefined) sheet.box(left, y, right - left, step, shade)
    if (zebra && !heading && index % 2 === 0) sheet.box(left, y, right - left, step, 0.92)
    if (underline && (heading || index === rows.length)) sheet.rule(left, y + step, right, y + step)
    let x = left
    for (const [column, cell] of row.entries()) {
      const across = needed[column] + spare
      const side = align ?? (column === 0 ? 'left' : 'right')
      const at = { left: x + 4, center: x + across / 2, right: x + across - 4 }[side]
      if (grid) sheet.box(x, y, across, step)
      const style = { align: side, bold: heading, grey: heading && shade < 0.5 ? 1 : 0 }
      if (cell) sheet.text(cell, at, y + (step - sheet.size) / 2, style)
      x += across
    }
  }
  return top + all.length * step + sheet.leading
}

/** Labels as column headings, over one row of values. */
export function headed(sheet, pairs, top, options = {}) {
  const [labels, values] = [0, 1].map((side) => pairs.map((pair) => pair[side]))
  return table(sheet, labels, [values], top, { align: 'left', ...options })
}

export function goods(sheet, invoice, top, options) {
  return table(sheet, invoice.headings, invoice.rows, top, options)
}

export function paragraph(sheet, text, top, { left = MARGIN, right = sheet.width - MARGIN } = {}) {
  const wrapped = ['']
  for (const word of text.split(' ')) {
    const longer = `${wrapped.at(-1)} ${word}`.trim()
    if (sheet.measure(longer) > right - left) wrapped.push(word)
    else wrapped[wrapped.length - 1] = longer
  }
  return lines(sheet, wrapped, left, top, { bold: false }) + sheet.leading
}

/** The customer's name under its label, and their address under that. */
export function addressee(sheet, invoice, x, top, { mark = '', ...style } = {}) {
  const [[label, name]] = invoice.pairs('customer')
  return lines(sheet, [label + mark, name, ...invoice.address], x, top, style) + sheet.leading
}

export function title(sheet, invoice, x, top, style = {}) {
  sheet.text(invoice.words.title, x, top, { size: 22, bold: true, ...style })
  return top + 36
}
