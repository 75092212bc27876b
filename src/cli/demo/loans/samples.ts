import { Problem } from '../../../server/http/problem.ts'
import {
  type Applicant,
  bankStatement,
  invoice,
  type Paper,
  powerBill,
  voterCard,
} from './papers.ts'

/** The names in a definition are stored in one language, so the demo takes the computer's. */
export const inSpanish = /^es\b/.test(new Intl.DateTimeFormat().resolvedOptions().locale)

// Their check digits are right, but no bank has the code 999.
const LUCIA: Applicant = {
  given: 'Lucía',
  surnames: ['Muestra', 'Modelo'],
  curp: 'MUML010412MDFSDCA5',
  rfc: 'MUML010412K73',
  clabe: '999180001234567815',
}
const ANDRES: Applicant = {
  given: 'Andrés',
  surnames: ['Muestra', 'Prueba'],
  curp: 'MUPA021123HPLSRNA5',
  rfc: 'MUPA021123T46',
  clabe: '999320002345678928',
}
const ELENA: Applicant = {
  given: 'Elena',
  surnames: ['Muestra', 'Ficticia'],
  curp: 'MUFE010627MNLSCLA6',
  rfc: 'MUFE010627R20',
  clabe: '999580003456789134',
}
const RAFAEL: Applicant = {
  given: 'Rafael',
  surnames: ['Muestra', 'Demo'],
  curp: 'MUDR020915HPLSMFA7',
  rfc: 'MUDR020915H64',
  clabe: '999650004567891248',
}

export interface Sample {
  name: string
  form: 'typed' | 'scanned' | 'photographed'
  papers: Paper[]
}

const sample = (name: string, form: Sample['form'], ...papers: Paper[]): Sample => ({
  name: `sample-${name}`,
  form,
  papers,
})

const wholeFile = (name: string, who: Applicant, balance: number): Sample =>
  sample(name, 'scanned', voterCard(who), powerBill(who, 20), bankStatement(who, 12, balance))

const lastWeek = new Date(Date.now() - 7 * 86_400_000).toLocaleDateString('en', {
  dateStyle: 'long',
})

export const INVOICES = [
  sample('invoice.pdf', 'typed', invoice('EA-2041', lastWeek)),
  // March or April? Its pipeline has no locale, so a person is asked.
  sample(
    'invoice-unclear-date.pdf',
    'typed',
    invoice('EA-2042', `03/04/${new Date().getFullYear()}`),
  ),
]

/** Four pages in all need OCR, and they come last, so that the rest is soon there to see. */
export const LOANS = [
  {
    id: 'loan-1003',
    name: 'Elena Muestra Ficticia',
    request: {
      type: 'bank-statement',
      description: inSpanish ? 'El del mes anterior' : "The month before's statement",
    },
    files: [
      sample('elena-power-bill.pdf', 'typed', powerBill(ELENA, 30)),
      sample('elena-statement.pdf', 'typed', bankStatement(ELENA, 9, 27_930.15)),
    ],
  },
  {
    id: 'loan-1002',
    name: 'Andrés Muestra Prueba',
    files: [
      // Too old, which costs the dossier its approval but does not reject it.
      sample('andres-power-bill.pdf', 'typed', powerBill(ANDRES, 150)),
      sample('andres-statement.pdf', 'typed', bankStatement(ANDRES, 15, 18_204.9)),
      sample('andres-id.jpg', 'photographed', voterCard(ANDRES)),
    ],
  },
  {
    id: 'loan-1001',
    name: 'Lucía Muestra Modelo',
    files: [wholeFile('lucia-scan.pdf', LUCIA, 48_250.75)],
  },
]

/** For a newcomer to upload. */
export const SPARES = {
  scan: wholeFile('rafael-scan.pdf', RAFAEL, 6420.5),
  photo: sample('elena-id.jpg', 'photographed', voterCard(ELENA)),
  statement: sample('elena-earlier-statement.pdf', 'typed', bankStatement(ELENA, 40, 24_780.15)),
  bill: sample('andres-new-power-bill.pdf', 'typed', powerBill(ANDRES, 10)),
  invoice: sample('another-invoice.pdf', 'typed', invoice('EA-2043', lastWeek)),
}

export async function make({ form, papers }: Sample): Promise<Buffer> {
  const print = await import('./print.ts').catch(() => {
    throw new Problem(
      'unavailable',
      'Sample files need the optional dependencies. Run "npm install --include=optional".',
    )
  })
  return print[form](papers)
}
