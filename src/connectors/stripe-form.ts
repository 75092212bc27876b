import { show } from '../core/errors.ts'

type StripeValue =
  | string
  | number
  | bigint
  | boolean
  | Date
  | null
  | undefined
  | readonly StripeValue[]
  | StripeParams

/** Parameters as Stripe's reference shows them. */
export interface StripeParams {
  readonly [name: string]: StripeValue
}

/** Stripe's v1 takes forms, in which `{ a: { b: [1] } }` is `a[b][0]=1`. */
export function toForm(params: StripeParams): URLSearchParams {
  const form = new URLSearchParams()
  add(form, '', params)
  return form
}

export function isParams(value: unknown): value is StripeParams {
  return Object.prototype.toString.call(value) === '[object Object]'
}

function add(form: URLSearchParams, path: string, value: StripeValue): void {
  if (value === undefined) return
  if (!Array.isArray(value) && !isParams(value)) {
    form.append(path, toText(path, value))
    return
  }
  for (const [name, inner] of Object.entries(value)) {
    // Forms cannot escape a bracket, so it would make the name into another parameter.
    if (name === '' || /[[\]]/.test(name)) {
      throw new TypeError(`the name ${show(name)} is empty or has a bracket. Nest objects instead.`)
    }
    add(form, path === '' ? name : `${path}[${name}]`, inner)
  }
}

function toText(path: string, value: unknown): string {
  if (value === null) return ''
  const plain = value instanceof Date ? Math.floor(value.getTime() / 1000) : value
  if (['string', 'boolean', 'bigint'].includes(typeof plain) || Number.isFinite(plain)) {
    return String(plain)
  }
  throw new TypeError(`${path} is ${show(value)}, which Stripe cannot take.`)
}
