const LEAST_RIGHT = { text: 0.98, scan: 0.92 }
const percent = (share) => `${(share * 100).toFixed(1)}%`

/** Prints a tally, and gives `verdict` each figure that has a target. */
export function report(title, form, counts, verdict) {
  const { invoices, fields, right, flagged, flaggedTrue, missing, wrong, confidentlyWrong } = counts
  console.log(
    `${title}, ${invoices} ${form === 'text' ? 'text PDFs' : 'scans'}, ${fields} fields: ${right} right, ` +
      `${flagged} flagged (${flaggedTrue} with the true value), ${missing} missing, ${wrong} wrong, ` +
      `${confidentlyWrong} of them at 0.9 or more`,
  )
  const least = LEAST_RIGHT[form]
  verdict(`${percent(right / fields)} right`, right / fields >= least, `at least ${least * 100}%`)
  const share = confidentlyWrong / fields
  verdict(`${percent(share)} wrong at 0.9 or more`, share < 0.01, 'under 1%')
}

export function describeMiss({ invoice, field, outcome, truth, reading }) {
  const amount = ({ value, currency }) => [String(value), currency].filter(Boolean).join(' ')
  const expected = truth ? `"${truth.text}" is ${amount(truth)}` : 'not on the page'
  const doubt = reading?.doubt ? `, ${reading.doubt}` : ''
  const got = reading
    ? `; read "${reading.text}" as ${amount(reading)} (${reading.confidence}${doubt})`
    : ''
  return `${outcome} ${invoice} ${field}: ${expected}${got}`
}
