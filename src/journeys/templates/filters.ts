import { filters as builtIn, type FilterImplOptions } from 'liquidjs'
import { LRUCache } from 'lru-cache'

export interface Formatting {
  locale: string
  timeZone: string
  currency?: string | null
  /** In a check before publishing, where no hotel system has sent its links. */
  isTrial?: boolean
}

type Handler = Extract<FilterImplOptions, (...parts: never[]) => unknown>
type Call = ThisParameterType<Handler>

/** Left out: those that run an expression held in data, read the clock, or turn escaping off. */
const KEPT = `abs append at_least at_most capitalize ceil compact default divided_by downcase first
  floor join last lstrip map minus modulo plus prepend remove remove_first replace replace_first
  reverse round rstrip size slice sort split strip strip_newlines sum times truncate truncatewords
  uniq upcase where`.split(/\s+/)

const HOST = /^[a-z\d-]+(\.[a-z\d-]+)+$/
const STYLES = ['full', 'long', 'medium', 'short']
const DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/

// Making a formatter costs about a hundred times what using it does.
const dateFormats = new LRUCache<string, Intl.DateTimeFormat>({ max: 500 })
const numberFormats = new LRUCache<string, Intl.NumberFormat>({ max: 500 })

export function remembered<Value extends object>(
  cache: LRUCache<string, Value>,
  key: string,
  make: () => Value,
): Value {
  const known = cache.get(key)
  if (known) return known
  const made = make()
  cache.set(key, made)
  return made
}

const formattingOf = (call: Call): Formatting => call.context.getRegister('formatting')

/** A date or time with no zone is already the hotel's: UTC in and UTC out leaves it as it is. */
function readMoment(call: Call, value: unknown): { at: Date; timeZone: string } | undefined {
  const parts = typeof value === 'string' ? DATE.exec(value) : null
  if (!parts) return undefined
  const [written, time, , , zone] = parts
  // Noon, as patterns go through the host's zone and can be an hour out when its clocks change.
  const at = new Date(`${written}${time ? '' : 'T12:00'}${zone ? '' : 'Z'}`)
  if (Number.isNaN(at.getTime())) return undefined
  // Date reads 31 February as 3 March.
  if (!zone && !at.toISOString().startsWith(written.slice(0, 10))) return undefined
  return { at, timeZone: zone ? formattingOf(call).timeZone : 'UTC' }
}

function formatMoment(call: Call, value: unknown, style: Intl.DateTimeFormatOptions): unknown {
  const moment = readMoment(call, value)
  if (!moment) return value
  const { locale } = formattingOf(call)
  const options = { ...style, timeZone: moment.timeZone }
  const make = (): Intl.DateTimeFormat => new Intl.DateTimeFormat([locale, 'en'], options)
  return remembered(dateFormats, locale + JSON.stringify(options), make).format(moment.at)
}

function formatNumber(call: Call, value: unknown, options: Intl.NumberFormatOptions): unknown {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value
  if (typeof number !== 'number' || !Number.isFinite(number)) return value
  const { locale } = formattingOf(call)
  const make = (): Intl.NumberFormat => new Intl.NumberFormat([locale, 'en'], options)
  return remembered(numberFormats, locale + JSON.stringify(options), make).format(number)
}

function date(this: Call, value: unknown, style: unknown = 'long'): unknown {
  if (STYLES.includes(String(style))) {
    return formatMoment(this, value, { dateStyle: style as 'long' })
  }
  if (!String(style).includes('%')) {
    throw new Error(`date takes ${STYLES.join(', ')} or a pattern such as "%d/%m/%Y"`)
  }
  const moment = readMoment(this, value)
  if (!moment) return value
  return (builtIn.date as Handler).call(this, moment.at, style, moment.timeZone)
}

function time(this: Call, value: unknown): unknown {
  return String(value).includes('T') ? formatMoment(this, value, { timeStyle: 'short' }) : value
}

function number(this: Call, value: unknown, decimals?: number): unknown {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
  return formatNumber(this, value, digits)
}

function money(this: Call, value: unknown, given?: unknown): unknown {
  const currency = String(given ?? formattingOf(this).currency)
  if (!/^[A-Za-z]{3}$/.test(currency)) return number.call(this, value, 2)
  return formatNumber(this, value, { style: 'currency', currency })
}

/** Lets a value be a whole link, if it leads to a host that the author has named. */
function link(this: Call, value: unknown, ...given: unknown[]): string {
  const hosts = given.map((host) => String(host).toLowerCase())
  if (hosts.length === 0 || !hosts.every((host) => HOST.test(host))) {
    throw new Error('link takes the host that it may lead to, as in link: "checkin.example.com"')
  }
  const url = URL.parse(formattingOf(this).isTrial ? `https://${hosts[0]}/` : String(value))
  if (url?.protocol !== 'https:' || url.username || url.password) return ''
  if (!hosts.includes(url.hostname)) return ''
  this.context.getRegister<Set<unknown>>('links').add(url.href)
  return url.href
}

const unchanged = (value: unknown): unknown => value

export const FILTERS: Record<string, FilterImplOptions> = {
  ...Object.fromEntries(Object.entries(builtIn).filter(([name]) => KEPT.includes(name))),
  date,
  time,
  number,
  money,
  link,
  // Values are escaped for where they land, and these would do it a second time.
  escape: unchanged,
  url_encode: unchanged,
}
