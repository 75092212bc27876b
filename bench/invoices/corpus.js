import { MARGIN } from './blocks.js'
import { makeInvoice } from './invoice.js'
import { seeded } from './random.js'
import { openSheet } from './sheet.js'

const listed = (text) => text.split(' ').map((entry) => entry.split(':'))
const ENGLISH = listed('en-US:USD en-GB:GBP en-CA:CAD en-AU:AUD en-ZA:ZAR en-US:USD en-IE:EUR')
const SPANISH = listed('es-MX:MXN es-ES:EUR es-AR:ARS es-CL:CLP es-MX:MXN es-CO:COP es-PE:PEN')
const LATIN = listed(
  'de-DE:EUR fr-FR:EUR pt-BR:BRL de-CH:CHF it-IT:EUR nl-NL:EUR sv-SE:SEK pl-PL:PLN fr-CA:CAD hu-HU:HUF ' +
    'pt-PT:EUR cs-CZ:CZK da-DK:DKK id-ID:IDR fi-FI:EUR de-AT:EUR ro-RO:RON nb-NO:NOK',
)
/** English and Spanish OCR cannot read these scripts, or the fonts lack their signs: text PDFs only. */
const OTHER_SCRIPTS = listed(
  'ja-JP:JPY ru-RU:RUB hi-IN:INR el-GR:EUR ko-KR:KRW th-TH:THB bn-BD:BDT zh-CN:CNY uk-UA:UAH en-IN:INR vi-VN:VND tr-TR:TRY mr-IN:INR',
)

const FAMILIES = ['helvetica', 'times', 'liberation']
const A4 = [595, 842]
const LETTER = [612, 792]

/** Five invoices of each layout, of which four have a scan. `set` seeds them. */
export async function* invoices(set, layouts) {
  const start = seeded(set).int(0, 1000)
  for (const [index, [layout, design]] of Object.entries(layouts).entries()) {
    const turn = (pool, place) => pool[(start + place) % pool.length]
    const places = [
      turn(ENGLISH, index),
      turn(SPANISH, index),
      turn(LATIN, 2 * index),
      turn(LATIN, 2 * index + 1),
      turn(OTHER_SCRIPTS, index),
    ]
    for (const place of places) {
      const [locale, currency] = place
      const name = `${layout}-${locale}`
      const random = seeded(`${set}:${name}`)
      const invoice = makeInvoice(random, { locale, currency, lines: design.lines })
      const sheet = await openSheet({
        family: design.family ?? random.pick(FAMILIES),
        size: design.size ?? random.pick([9, 9.5, 10, 10.5, 11]),
        paper: design.paper ?? random.pick([A4, LETTER]),
      })
      design.draw(sheet, invoice, sheet.width - MARGIN)
      const scanned = !OTHER_SCRIPTS.includes(place)
      if (scanned && sheet.lacksGlyphs) throw new Error(`No font can print all of ${name}.`)
      const scanner = scanned ? scannerFor(random) : undefined
      yield { name, locale, truth: invoice.truth(), pdf: await sheet.save(), scanner }
    }
  }
}

function scannerFor({ pick, between, int, chance }) {
  return {
    dpi: pick([150, 175, 200]),
    degrees: between(-2, 2) + (chance(0.15) ? pick([90, 270]) : 0),
    blur: between(0.4, 0.8),
    noise: int(6, 16),
    quality: int(55, 80),
  }
}
