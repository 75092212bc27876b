import { invoices } from './invoices.ts'
import { mexicanLoan } from './mx-loan.ts'
import type { Say, Starter } from './starter.ts'

/** Pipelines and dossier types to start from, with their names in `language`. */
export function starters(language: 'en' | 'es'): Starter[] {
  const say: Say = (english, spanish) => (language === 'es' ? spanish : english)
  return [invoices(say), mexicanLoan(say)]
}
