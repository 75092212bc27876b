import type { z } from 'zod'
import type { DocumentType } from '../model/pipeline.ts'
import type { Say } from './starter.ts'

type Type = z.input<typeof DocumentType>

export function voterCard(say: Say): Type {
  return {
    id: 'ine',
    name: say('Voter ID (INE)', 'Credencial para votar (INE)'),
    keywords: [
      'credencial para votar',
      'instituto nacional electoral',
      'clave de elector',
      'año de registro',
      'IDMEX',
    ],
    fields: [
      { id: 'name', name: say('Name', 'Nombre'), labels: ['Nombre'], required: true },
      // Not required: no rule needs it, and OCR often misreads its mix of letters and digits.
      { id: 'curp', name: 'CURP', type: 'curp', labels: ['CURP'] },
      { id: 'voterKey', name: say('Voter key', 'Clave de elector'), labels: ['Clave de elector'] },
      {
        id: 'birthDate',
        name: say('Date of birth', 'Fecha de nacimiento'),
        type: 'date',
        labels: ['Fecha de nacimiento'],
      },
      {
        id: 'expires',
        name: say('Valid until', 'Vigencia'),
        // The card gives only years, as in "2023 - 2033", and is valid through the last.
        labels: ['Vigencia'],
        pattern: '(?:\\d{4}\\W{0,3})?(\\d{4})',
        required: true,
      },
    ],
  }
}

export function passport(say: Say): Type {
  return {
    id: 'passport',
    name: say('Passport', 'Pasaporte'),
    keywords: [
      'pasaporte',
      'passport',
      'clave del país de expedición',
      'fecha de caducidad',
      'nacionalidad',
    ],
    fields: [
      {
        id: 'number',
        name: say('Number', 'Número'),
        labels: ['Pasaporte No. / Passport No.', 'Pasaporte No.', 'Passport No.'],
      },
      {
        id: 'name',
        name: say('Full name', 'Nombre completo'),
        // Only the machine-readable line has the whole name, which the other documents' must equal.
        pattern: 'P<[A-Z]{3}([A-Z]+(?:<{1,2}[A-Z]+)+)',
        required: true,
      },
      {
        id: 'surnames',
        name: say('Surnames', 'Apellidos'),
        labels: ['Apellidos / Surname', 'Apellidos', 'Surname'],
      },
      {
        id: 'givenNames',
        name: say('Given names', 'Nombres'),
        labels: ['Nombres / Given names', 'Nombres', 'Given names'],
      },
      {
        id: 'curp',
        name: 'CURP',
        type: 'curp',
        labels: ['CURP / Personal No.', 'CURP', 'Personal No.'],
      },
      {
        id: 'expires',
        name: say('Date of expiry', 'Fecha de caducidad'),
        type: 'date',
        labels: [
          'Fecha de caducidad / Date of expiry',
          'Fecha de caducidad / Expiry date',
          'Fecha de caducidad',
          'Date of expiry',
          'Expiry date',
        ],
        required: true,
      },
    ],
  }
}

export function proofOfAddress(say: Say): Type {
  return {
    id: 'proof-of-address',
    name: say('Proof of address', 'Comprobante de domicilio'),
    keywords: [
      'comprobante de domicilio',
      'comisión federal de electricidad',
      'aviso recibo',
      'recibo de energía',
      'recibo de luz',
      'recibo de agua',
      'recibo de gas',
      'no. de servicio',
      'periodo facturado',
      'límite de pago',
      'lectura actual',
      'medidor',
      'kWh',
      'suministro de agua',
      'impuesto predial',
      'servicio telefónico',
    ],
    fields: [
      {
        id: 'name',
        name: say('Account holder', 'Titular'),
        labels: ['Titular', 'Nombre del usuario', 'Nombre del cliente', 'Contribuyente', 'Nombre'],
        required: true,
      },
      {
        id: 'address',
        name: say('Address', 'Domicilio'),
        labels: ['Domicilio del servicio', 'Domicilio', 'Dirección', 'Ubicación del predio'],
      },
      {
        id: 'date',
        name: say('Date', 'Fecha'),
        type: 'date',
        labels: [
          'Fecha de emisión',
          'Fecha de expedición',
          'Fecha de facturación',
          'Fecha de impresión',
        ],
        required: true,
      },
      {
        id: 'service',
        name: say('Service number', 'Número de servicio'),
        labels: ['No. de servicio', 'Número de servicio', 'Cuenta predial'],
      },
    ],
  }
}

export function bankStatement(say: Say): Type {
  return {
    id: 'bank-statement',
    name: say('Bank statement', 'Estado de cuenta'),
    keywords: [
      'estado de cuenta',
      'CLABE',
      'saldo promedio',
      'saldo anterior',
      'depósitos',
      'retiros',
      'detalle de movimientos',
    ],
    fields: [
      {
        id: 'name',
        name: say('Account holder', 'Titular'),
        labels: ['Titular', 'Nombre del cliente', 'Nombre del receptor', 'Cliente', 'Nombre'],
        required: true,
      },
      { id: 'rfc', name: 'RFC', type: 'rfc', labels: ['RFC del cliente', 'RFC', 'R.F.C.'] },
      {
        id: 'clabe',
        name: 'CLABE',
        type: 'clabe',
        labels: ['CLABE', 'Cuenta CLABE', 'No. Cuenta CLABE', 'CLABE interbancaria'],
        required: true,
      },
      {
        id: 'date',
        name: say('Closing date', 'Fecha de corte'),
        type: 'date',
        labels: ['Fecha de corte'],
        required: true,
      },
      {
        id: 'balance',
        name: say('Closing balance', 'Saldo final'),
        type: 'money',
        labels: ['Saldo final', 'Saldo al corte', 'Saldo actual'],
        required: true,
      },
    ],
  }
}
