import { searchable } from '../events/merge.ts'

/** Text as it is recognised: without accents, capitals, spaces or punctuation. */
export const plain = (text: string): string =>
  searchable(text).replace(/[^\p{Ll}\p{Lo}\d]|[ºª]/gu, '')

/** From each meaning's spellings, separated by commas, to the meaning. */
export function glossary<Meaning extends string>(
  spellings: Record<Meaning, string>,
): Map<string, Meaning> {
  const entries = Object.entries(spellings) as [Meaning, string][]
  return new Map(
    entries.flatMap(([meaning, all]) => all.split(',').map((one) => [plain(one), meaning])),
  )
}

export const STATUSES = [
  'confirmed',
  'pending',
  'checked_in',
  'checked_out',
  'cancelled',
  'no_show',
] as const

export type Status = (typeof STATUSES)[number]

const STATUS_WORDS = glossary<Status>({
  confirmed: `confirmed, booked, reserved, guaranteed, definite, ok, modified, due in, confirmada,
    confirmado, reservada, reservado, garantizada, modificada`,
  pending: `pending, not confirmed, unconfirmed, confirmation pending, tentative, provisional, option,
    optional, on hold, waitlist, pendiente, no confirmada, sin confirmar, confirmación pendiente,
    pendiente de confirmación, opción, prerreserva, lista de espera`,
  checked_in: `checked in, check in, in house, arrived, started, due out, alojado, alojada, hospedado,
    hospedada, en casa, en el hotel, registrado, registrada, entrada, check in realizado`,
  checked_out: `checked out, check out, departed, completed, processed, salida, salido, finalizada,
    finalizado, completada, check out realizado, salida realizada`,
  cancelled: `cancelled, canceled, cancelled by guest, cancelled by hotel, void, cancelada, cancelado,
    anulada, anulado`,
  no_show: 'no show, no presentado, no presentada, no se presentó',
})

/** What a person has said that a word means, whatever its accents and capitals. */
export function taught<Meaning>(meanings: Record<string, Meaning> = {}): Map<string, Meaning> {
  return new Map(Object.entries(meanings).map(([word, meaning]) => [plain(word), meaning]))
}

export function statusOf(word: string, own: Map<string, Status>): Status | undefined {
  return own.get(plain(word)) ?? STATUS_WORDS.get(plain(word))
}

export const YES_OR_NO = glossary({
  yes: 'yes, y, true, 1, x, sí, s, verdadero, opt in, opted in, subscribed, acepta',
  no: 'no, n, false, 0, falso, opt out, opted out, unsubscribed, no acepta',
})

const LANGUAGES = 'es en ca gl eu pt fr de it nl sv da no fi pl cs ro ru uk tr el ar he zh ja ko'

export const LANGUAGE_NAMES = new Map(
  LANGUAGES.split(' ').flatMap((tag) =>
    ['en', 'es', tag].map((spoken): [string, string] => [
      plain(new Intl.DisplayNames(spoken, { type: 'language' }).of(tag) ?? tag),
      tag,
    ]),
  ),
).set('castellano', 'es')
