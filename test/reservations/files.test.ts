import iconv from 'iconv-lite'
import { describe, expect, it } from 'vitest'
import { recognise } from '../../src/journeys/imports/columns.ts'
import { storeFile } from '../../src/journeys/imports/files.ts'
import { linesOf } from '../../src/journeys/imports/lines.ts'
import { understand } from '../../src/journeys/imports/preview.ts'
import { compare } from '../../src/journeys/stays/compare.ts'
import { readDate } from '../../src/journeys/stays/dates.ts'
import { readAmount, splitName } from '../../src/journeys/stays/values.ts'
import { openBlobs } from '../../src/store/blobs/blobs.ts'
import { temporaryFolder, times } from '../support/engine.ts'
import { HEADER } from './support.ts'

const HOTEL = { id: 'mar-azul', name: 'Mar Azul', timeZone: 'Europe/Madrid' }

async function preview(file, given = {}, encoding?) {
  const blobs = openBlobs(temporaryFolder()).forTenant('acme')
  const survey = await storeFile(blobs, 'one', linesOf([Buffer.from(file)], encoding))
  const settings = {
    ...{ columns: recognise(survey.columns), property: HOTEL.id, properties: {}, statuses: {} },
    ...{ dateOrder: null, enroll: null, ...given },
  }
  return { ...understand(settings, survey, { properties: [HOTEL], loaded: [] }).preview, survey }
}

const lines = (...all) => all.join('\r\n')
const outcomes = ({ rows }) =>
  rows.map(({ line, stay, error }) => `${line} ${stay?.id ?? error.code}`)

const STAYS = [
  ['0041', 'José', 'Muñoz Peña', 'jose@example.com', '2027-03-01', '2027-03-04', 'confirmed'],
  ['0042', 'Zoë', 'O’Neil', 'zoe@example.com', '2027-03-12', '2027-03-25', 'checked_in'],
]

const SPANISH = lines(
  'Nº de reserva;NOMBRE;Apellidos;Correo electrónico;Fecha de llegada;Fecha de salida;Estado;Importe',
  '0041;José;Muñoz Peña;jose@example.com;01/03/2027;04/03/2027;Confirmada;1.234,50 €',
  '0042;Zoë;O’Neil;ZOE@example.com ;12/3/27 15:00;25/3/27 11:00;Alojada;90',
)

describe('A reservations file', () => {
  it.each(
    Object.entries({
      clean: lines(
        HEADER,
        '0041,José Muñoz Peña,jose@example.com,2027-03-01,2027-03-04,Confirmed',
        '0042,Zoë O’Neil,zoe@example.com,2027-03-12,2027-03-25,In-House',
      ),
      'from Excel in Spain': iconv.encode(SPANISH, 'windows-1252'),
      'with a BOM and sep=': `\uFEFFsep=;\r\n${SPANISH}\r\n`,
      'as UTF-16 with tabs': iconv.encode(SPANISH.replaceAll(';', '\t'), 'utf-16'),
      'with old Mac line ends': SPANISH.replaceAll('\r\n', '\r'),
      'with a title, gaps and totals': lines(
        ...['Reservas, marzo de 2027;;;', 'Hotel;Mar Azul', ';;;'],
        ...[SPANISH.replace('\r\n0042', '\r\n;;;;\r\n\r\n0042'), 'TOTAL;;;;;;;1.324,50 €'],
      ),
      'from Excel in the US': lines(
        `${HEADER},Notes`,
        '="0041","Muñoz Peña, José",jose@example.com,3/1/27 3:00 PM,3/4/27,CONFIRMED,"Cot,\nand ""view"""',
        '0042,"O’Neil, Zoë",zoe@example.com,3/12/2027,3/25/2027,Checked In,',
      ),
      'with month names': lines(
        HEADER,
        '0041,Sr. José Muñoz Peña,jose@example.com,1 de marzo de 2027,04-Mar-27,confirmado',
        '0042,Zoë O’Neil,zoe@example.com,"Friday, March 12th, 2027",46471,checked_in',
      ),
    }),
  )('is read alike %s', async (_, file) => {
    const { rows, missing } = await preview(file)
    expect(missing).toEqual([])
    const read = rows.map(({ stay: s }) => [
      s.id,
      s.firstName,
      s.lastName,
      s.email,
      s.arrival,
      s.departure,
      s.status,
    ])
    expect(read).toEqual(STAYS)
  })

  const stay = (id, from, to, more = '') => `${id},Ana,a@example.com,${from},${to},Confirmed${more}`

  it('is asked about if no date shows the order', async () => {
    const file = lines(HEADER, stay(1, '03/03/2027', '03/04/2027'))
    const examples = [{ line: 2, text: '03/04/2027', dmy: '2027-04-03', mdy: '2027-03-04' }]
    expect((await preview(file)).missing).toMatchObject([
      { code: 'ambiguous_date_order', examples },
    ])
    const answered = await preview(file, { dateOrder: 'mdy' })
    expect([answered.missing, answered.rows[0].stay.departure]).toEqual([[], '2027-03-04'])
  })

  it('takes the order from its last row, or from another column of dates', async () => {
    const vague = times(9000, (n) => stay(n, '01/03/2027', '04/03/2027'))
    const late = await preview(lines(HEADER, ...vague, stay('z', '01/03/2027', '13/03/2027')))
    expect([late.dateOrder, late.survey.rows, late.missing]).toEqual(['dmy', 9001, []])
    const booked = await preview(lines(`${HEADER},Booked`, `${vague[0]},12/24/2026`))
    expect(booked.dateOrder).toBe('mdy')
  })

  it('says so if it has both orders, or not the one that was given', async () => {
    const [dmy, mdy] = [stay(1, '13/03/2027', '14/03/2027'), stay(2, '03/15/2027', '03/16/2027')]
    const [need] = (await preview(lines(HEADER, dmy, mdy))).missing
    expect(need).toMatchObject({ code: 'mixed_date_order', examples: [{ line: 2 }, { line: 3 }] })
    const chosen = await preview(lines(HEADER, dmy, mdy), { dateOrder: 'dmy' })
    expect(outcomes(chosen)).toEqual(['2 1', '3 invalid_date'])
    const wrong = await preview(lines(HEADER, dmy), { dateOrder: 'mdy' })
    expect(wrong.missing).toMatchObject([{ code: 'wrong_date_order' }])
  })

  it('loses only the row with a stray quote, whatever quotes follow', async () => {
    const good = (id, note = '') => stay(id, '2027-03-01', '2027-03-04', `,${note}`)
    const file = lines(
      ...[`${HEADER},Notes`, good('a', '"open'), good('b'), good('c', '"fine"')],
      ...[
        good('d', '"open'),
        good('e', 'bed of 6"'),
        good('f', '"two\nlines"'),
        good('g', '"open'),
      ],
    )
    expect(outcomes(await preview(file))).toEqual([
      ...['2 unclosed_quote', '3 b', '4 c', '5 unclosed_quote', '6 e', '7 f', '9 unclosed_quote'],
    ])
  })

  it('never loads letters that it could not decode', async () => {
    const file = iconv.encode(SPANISH.replace('Nº de reserva', 'Reserva'), 'windows-1252')
    expect(outcomes(await preview(file, {}, 'utf-8'))).toEqual([
      '2 unreadable_text',
      '3 unreadable_text',
    ])
  })

  it.each([
    ['spreadsheet', 'PK\x03\x04\x14\0\x06\0'],
    ['not_csv', '%PDF-1.7\n'],
    ['no_rows', ''],
    ['no_rows', HEADER],
    ['line_too_long', 'x'.repeat(300_000)],
  ])('is refused as %s', async (code, file) => {
    await expect(preview(file)).rejects.toMatchObject({ errors: [{ code }] })
  })
})

describe('A value', () => {
  it.each([
    ['mar., 2 feb. 2027', '2027-02-02'],
    ['20270301', '2027-03-01'],
    ['2027-03-01T23:30:00-06:00', '2027-03-01'],
    ['2027-03-01T23:30:00Z', '2027-03-02'],
    ['1 sept 2027 3 p. m.', '2027-09-01'],
    ['30/02/2027', undefined],
    ['March 2027', undefined],
  ])('%s is the date %s in Madrid', (text, date) => {
    expect(readDate(text, 'Europe/Madrid').dmy).toBe(date)
  })

  it.each([
    ['1.234,50 €', 1234.5],
    ['$1,234.50', 1234.5],
    ['1 234,5 EUR', 1234.5],
    ['1.234', 1234],
    ['1,2345E+03', 1234.5],
    ['９０', 90],
    ['(12.00)', -12],
    ['12,3,4', undefined],
    ['free', undefined],
  ])('%s is the amount %s', (text, amount) => {
    expect(readAmount(text)).toBe(amount)
  })

  it.each([
    ['María José Ruiz García', 'María José'],
    ['Juan de la Cruz Pérez', 'Juan'],
    ['John Smith, Jr.', 'John'],
  ])('%s is greeted as %s', (name, firstName) => {
    expect(splitName(name).firstName).toBe(firstName)
  })
})

describe('The comparison, on 10 March', () => {
  const at = (status, from, to) => ({
    guest: null,
    reservation: { status, arrival: `2027-${from}`, departure: `2027-${to}` },
  })
  const [coming, here, left, old] = [
    ['03-20', '03-22'],
    ['03-09', '03-12'],
    ['03-05', '03-08'],
    ['01-05', '01-08'],
  ]

  it.each([
    [null, 'confirmed', coming, 'reservation.created'],
    [null, 'confirmed', left, null],
    [null, 'cancelled', coming, null],
    [null, 'checked_in', here, 'guest.checked_in'],
    [null, 'checked_in', left, null],
    [null, 'checked_out', left, 'guest.checked_out'],
    [null, 'checked_out', old, null],
    ['confirmed', 'confirmed', coming, null],
    ['pending', 'confirmed', coming, 'reservation.updated'],
    ['confirmed', 'cancelled', coming, 'reservation.cancelled'],
    ['confirmed', 'checked_in', here, 'guest.checked_in'],
    ['confirmed', 'checked_out', left, 'guest.checked_out'],
    ['checked_out', 'checked_in', here, 'reservation.updated'],
    ['checked_in', 'checked_out', old, null],
  ])('from %s to %s for %s raises %s', (was, now, dates, event) => {
    const before = was ? at(was, ...dates) : undefined
    expect(compare(before, at(now, ...dates), '2027-03-10').event).toBe(event)
  })
})
