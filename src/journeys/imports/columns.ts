import { FIELDS, type Field } from '../stays/fields.ts'
import { plain } from '../stays/words.ts'

export type Columns = Partial<Record<Field, string>>

// Of two columns that fit one field, the one whose name comes first here is taken.
const NAMES: Record<Field, string> = {
  reservationId: `reservation number, reservation id, reservation no, booking number, booking id,
    booking no, booking reference, book number, confirmation number, confirmation no,
    confirmation code, número reserva, n reserva, no reserva, num reserva, nro reserva, id reserva,
    código reserva, localizador, número confirmación, reservation, booking, reserva, confirmation,
    res id, res no, reference, referencia, id`,
  property: `property id, property code, property, property name, hotel id, hotel code, hotel,
    hotel name, código hotel, nombre hotel, establecimiento, propiedad, alojamiento`,
  status: 'reservation status, booking status, estado reserva, status, estado, estatus, situación',
  arrival: `check in date, arrival date, date arrival, fecha llegada, fecha entrada, fecha check in,
    arrival, check in, llegada, entrada, f llegada, f entrada, start date, desde`,
  departure: `check out date, departure date, date departure, fecha salida, fecha check out,
    departure, check out, salida, f salida, end date, hasta`,
  name: `guest name, guest names, full name, nombre completo, nombre y apellidos, apellidos y nombre,
    nombre huésped, nombre cliente, customer name, name, nombre, guest, huésped, cliente, titular`,
  firstName: 'first name, guest first name, given name, forename, nombre pila, nombres',
  lastName: `last name, guest last name, surname, family name, apellidos, apellido, primer apellido,
    apellido 1, apellido paterno, apellidos huésped`,
  secondLastName:
    'second last name, second surname, segundo apellido, apellido 2, apellido materno',
  email: `guest email, email, email address, correo electrónico, correo, email huésped, email cliente,
    dirección correo, mail`,
  phone: `mobile, mobile phone, móvil, teléfono móvil, celular, phone number, phone, guest phone,
    telephone, teléfono, número teléfono, tel, tfno, tlf`,
  language: 'guest language, language, idioma, lengua',
  marketing: `marketing consent, marketing opt in, accepts marketing, consentimiento marketing,
    acepta marketing, acepta publicidad, marketing, newsletter, publicidad`,
  guestId: 'guest id, customer id, id huésped, id cliente, código cliente',
  room: 'room number, room no, número habitación, n habitación, room, habitación, hab',
  roomType: 'room type, room category, accommodation type, tipo habitación, categoría habitación',
  source: 'source, booking source, channel, canal, fuente, origen, agencia',
  adults: 'adults, adultos',
  children: 'children, kids, niños, menores',
  total: `grand total, total general, total amount, total price, importe total, precio total, total,
    amount, importe, price, precio`,
  currency: 'currency, moneda, divisa',
}

const keyOf = (name: string): string =>
  plain(name.replace(/\(.*\)|\[.*\]|(?<![a-z])(de|del|la|of|the)(?![a-zá-ú])/gi, ''))

const KEYS = FIELDS.map((field) => ({ field, keys: NAMES[field].split(',').map(keyOf) }))

/** The columns that their names give away. */
export function recognise(header: string[]): Columns {
  const given = header.map((name) => keyOf(name.slice(0, 200)))
  const columns: Columns = {}
  for (const { field, keys } of KEYS) {
    const key = keys.find((each) => given.includes(each))
    if (key) columns[field] = header[given.indexOf(key)]
  }
  // Beside "Apellidos", "Nombre" is not the whole name.
  const short = header.find((name) => ['name', 'nombre'].includes(plain(name)))
  if (columns.lastName && (columns.firstName ?? short ?? columns.name)) {
    columns.firstName ??= short ?? columns.name
    delete columns.name
  }
  return columns
}

/** Every column gets a name of its own, by which a mapping knows it. */
export function nameColumns(cells: string[]): string[] {
  const names: string[] = []
  for (const [at, cell] of cells.entries()) {
    const name = cell
      .slice(0, 150)
      .toWellFormed()
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .normalize()
    names.push(name && !names.includes(name) ? name : `${name} (${at + 1})`.trim())
  }
  return names
}
