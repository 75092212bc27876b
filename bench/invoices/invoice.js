import { vocabulary } from './languages.js'

const SELLERS = [
  'Alder & Finch Supply',
  'Talleres Brisa Norte',
  'Kestrel Office Works',
  'Nordlicht Technik',
  'Atelier Quatre Vents',
]
const CUSTOMERS = [
  'Harbor Lane Bakery',
  'Comercial Peña Alta',
  'Marta Ibáñez Soler',
  'Juniper Dental Group',
  'Oakfield Motors Ltd',
  'Hotel Las Dunas',
]
const STREETS = [
  '48 Mill Road',
  'Av. del Puerto 1250',
  'Lindenweg 7',
  '12 rue des Lilas',
  'Calle Olmo 33, 2B',
]
const TOWNS = ['Springvale 40218', '06700 Villaverde', '20457 Neustadt', '69003 Belleville']
const DATE_STYLES = [
  { dateStyle: 'short' },
  { dateStyle: 'medium' },
  { dateStyle: 'long' },
  { dateStyle: 'long' },
  { day: '2-digit', month: '2-digit', year: 'numeric' },
  { day: 'numeric', month: 'short', year: 'numeric' },
]
const DAY_MS = 86_400_000

/** What one invoice says (`pairs`, `rows` and `words`), and what should be read from it (`truth`). */
export function makeInvoice(random, { locale, currency, lines }) {
  const { labels, others } = vocabulary(locale)
  const chosen = Object.entries({ ...labels, ...others })
  const words = Object.fromEntries(chosen.map(([id, phrases]) => [id, random.pick(phrases)]))
  const { money, plain, scale, named } = spellMoney(random, locale, currency)

  const goods = Array.from({ length: lines ?? random.int(2, 6) }, () => {
    const [count, price] = [
      random.int(1, 12),
      random.int(150, random.pick([9000, 90_000, 400_000])),
    ]
    return { name: random.pick(others.goods), count, price, amount: count * price }
  })
  const rate = random.pick([0.07, 0.1, 0.16, 0.19, 0.21])
  const sum = (some) => some.reduce((total, { amount }) => total + amount, 0)
  const subtotal = sum(goods)
  const tax = Math.round(subtotal * rate)
  const percent = new Intl.NumberFormat(locale, { style: 'percent' }).format(rate)
  words.tax += random.pick(['', ` ${percent}`, ` (${percent})`])

  const dates = new Intl.DateTimeFormat(locale, { ...random.pick(DATE_STYLES), timeZone: 'UTC' })
  const issued = Date.UTC(2026, 0, 1) + random.int(0, 700) * DAY_MS
  const due = issued + random.pick([10, 15, 30, 45, 60]) * DAY_MS
  const iso = (time) => new Date(time).toISOString().slice(0, 10)
  const texts = makeTexts(random)
  const lesser = random.pick([money, plain])
  const shown = {
    ...texts,
    date: dates.format(issued),
    due: dates.format(due),
    delivered: dates.format(issued - random.int(1, 9) * DAY_MS),
    subtotal: lesser(subtotal),
    tax: lesser(tax),
    total: money(subtotal + tax),
    order: `PO-${random.digits(5)}`,
    account: random.digits(6),
    units: String(goods.reduce((total, { count }) => total + count, 0)),
  }
  const address = () => [random.pick(STREETS), random.pick(TOWNS)]
  const printed = new Set()
  return {
    words,
    seller: [random.pick(SELLERS), ...address()],
    address: address(),
    consignee: [random.pick(CUSTOMERS.filter((name) => name !== texts.customer)), ...address()],
    headings: words.headings.split(';'),
    rows: goods.map(({ name, count, price, amount }) => [
      name,
      String(count),
      plain(price),
      lesser(amount),
    ]),
    carried: (count) => [words.carried, lesser(sum(goods.slice(0, count)))],
    page: (page, pages) => words.page.replace('{0}', page).replace('{1}', pages),
    /** Labels with their values. A field that a layout never asks for is not on its invoices. */
    pairs(...ids) {
      for (const id of ids) printed.add(id)
      return ids.map((id) => [words[id], shown[id]])
    },
    truth() {
      const values = {
        ...texts,
        date: iso(issued),
        due: iso(due),
        subtotal: subtotal / scale,
        tax: tax / scale,
      }
      const all = Object.entries(values).map(([id, value]) => [id, { value }])
      all.push(['total', { value: (subtotal + tax) / scale, currency: named }])
      const onPage = all.filter(([id]) => printed.has(id))
      return Object.fromEntries(onPage.map(([id, right]) => [id, { ...right, text: shown[id] }]))
    },
  }
}

function makeTexts({ pick, digits, int }) {
  return {
    number: pick([
      `INV-${digits(5)}`,
      `A-${int(100, 9999)}`,
      `F${int(2026, 2027)}/${digits(4)}`,
      digits(7),
      `${int(26, 27)}-${digits(6)}`,
    ]),
    taxId: pick([
      `B${digits(8)}`,
      `DE${digits(9)}`,
      `${digits(2)}-${digits(7)}`,
      `GB ${digits(3)} ${digits(4)} ${digits(2)}`,
      `TBN${digits(6)}K${int(2, 9)}A`,
    ]),
    customer: pick(CUSTOMERS),
  }
}

/** Amounts are whole minor units. A foreign currency goes by its code, since "$" would not say which. */
function spellMoney(random, locale, home) {
  const foreign = random.chance(0.15)
  const currency = foreign ? random.pick(['USD', 'EUR', 'GBP']) : home
  const currencyDisplay = foreign || random.chance(0.2) ? 'code' : 'symbol'
  const signed = new Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay })
  const places = signed.resolvedOptions().maximumFractionDigits
  const bare = new Intl.NumberFormat(locale, { minimumFractionDigits: places })
  const scale = 10 ** places
  const plain = (units) => bare.format(units / scale)
  const codeAfter = (units) => `${plain(units)} ${currency}`
  const money = random.chance(0.15) ? codeAfter : (units) => signed.format(units / scale)
  return { money, plain, scale, named: currency }
}
