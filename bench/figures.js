export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
export const whole = (value) => Math.round(value).toLocaleString('en')
export const tenths = (value) => value.toFixed(1)
export const spread = (values, show = whole) =>
  `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`

/** The first column is text, and the others are figures. */
export function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  for (const [label, ...cells] of rows) {
    const padded = cells.map((cell, column) => cell.padStart(widths[column + 1]))
    console.log(`  ${[label.padEnd(widths[0]), ...padded].join('   ')}`)
  }
}
