/** In points from the top left. */
export type Mark = [x: number, y: number, size: number, text: string, bold?: boolean]

export interface Paper {
  size: [width: number, height: number]
  marks: Mark[]
}

export interface Applicant {
  given: string
  surnames: [string, string]
  curp: string
  rfc: string
  clabe: string
}

const LETTER: Paper['size'] = [612, 792]
const WARNING: Mark = [50, 740, 11, 'MUESTRA SIN VALIDEZ. SAMPLE, NOT A REAL DOCUMENT.', true]

const daysAgo = (days: number): Date => new Date(Date.now() - days * 86_400_000)
const longDate = new Intl.DateTimeFormat('es-MX', { dateStyle: 'long' })
const pesos = new Intl.NumberFormat('es-MX', { style: 'currency', currency: 'MXN' })
const fullName = ({ given, surnames }: Applicant): string => [given, ...surnames].join(' ')

function rows(top: number, pairs: [label: string, value: string][]): Mark[] {
  return pairs.flatMap(([label, value], index): Mark[] => [
    [50, top + index * 24, 12, label, true],
    [230, top + index * 24, 12, value],
  ])
}

/** At twice a card's size. As on the real one, the name is on three lines and the term is in years. */
export function voterCard({ given, surnames, curp }: Applicant): Paper {
  const year = new Date().getFullYear()
  const cell = (x: number, y: number, label: string, ...lines: string[]): Mark[] => [
    [x, y, 9, label],
    ...lines.map((line, index): Mark => [x, y + 14 + index * 15, 12, line.toUpperCase(), true]),
  ]
  const [born, month, day] = [4, 6, 8].map((at) => curp.slice(at, at + 2))
  return {
    size: [486, 306],
    marks: [
      [30, 22, 17, 'CREDENCIAL PARA VOTAR', true],
      ...cell(30, 62, 'NOMBRE', ...surnames, given),
      ...cell(30, 134, 'DOMICILIO', 'Calle del Ejemplo 12', 'Col. Centro 06000'),
      ...cell(30, 200, 'CURP', curp),
      ...cell(290, 62, 'FECHA DE NACIMIENTO', `${day}/${month}/20${born}`),
      ...cell(290, 134, 'AÑO DE REGISTRO', '2021 00'),
      ...cell(290, 200, 'VIGENCIA', `${year - 3} - ${year + 7}`),
      [30, 268, 11, 'MUESTRA SIN VALIDEZ. SAMPLE, NOT A REAL DOCUMENT.', true],
    ],
  }
}

export function powerBill(applicant: Applicant, ageDays: number): Paper {
  const marks = rows(140, [
    ['Titular', fullName(applicant)],
    ['Domicilio del servicio', 'Calle del Ejemplo 12, Col. Centro'],
    ['No. de servicio', applicant.clabe.slice(5, 17)],
    ['Fecha de emisión', longDate.format(daysAgo(ageDays))],
    ['Límite de pago', longDate.format(daysAgo(ageDays - 18))],
    ['Lectura actual', '18,420 kWh'],
    ['Total a pagar', pesos.format(684)],
  ])
  return letter('Luz de Ejemplo', 'Recibo de energía eléctrica', marks)
}

export function bankStatement(applicant: Applicant, ageDays: number, balance: number): Paper {
  const marks = rows(140, [
    ['Titular', fullName(applicant)],
    ['RFC', applicant.rfc],
    ['Cuenta CLABE', applicant.clabe],
    ['Fecha de corte', longDate.format(daysAgo(ageDays))],
    ['Saldo anterior', pesos.format(balance - 3150)],
    ['Depósitos', pesos.format(28_400)],
    ['Retiros', pesos.format(25_250)],
    ['Saldo final', pesos.format(balance)],
  ])
  return letter('Banco de Ejemplo', 'Estado de cuenta', marks)
}

export function invoice(number: string, date: string): Paper {
  const marks = rows(140, [
    ['Invoice number', number],
    ['Invoice date', date],
    ['Bill to', 'Example Lending'],
    ['Subtotal', 'USD 1,150.00'],
    ['Sales tax', 'USD 92.00'],
    ['Total', 'USD 1,242.00'],
  ])
  return letter('Example Appraisals', 'Invoice for a property appraisal', marks)
}

function letter(issuer: string, title: string, marks: Mark[]): Paper {
  const heading: Mark[] = [
    [50, 55, 20, issuer, true],
    [50, 86, 14, title],
  ]
  return { size: LETTER, marks: [...heading, ...marks, WARNING] }
}
