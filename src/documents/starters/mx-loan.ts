import { bankStatement, passport, proofOfAddress, voterCard } from './mx-loan-types.ts'
import type { Say, Starter } from './starter.ts'

/** An expired ID rejects. Any other one failure leaves the score in the band where a person decides. */
export function mexicanLoan(say: Say): Starter {
  return {
    id: 'mx-loan',
    pipeline: {
      languages: ['spa'],
      locale: 'es-MX',
      reviewUnclassified: true,
      types: [voterCard(say), passport(say), proofOfAddress(say), bankStatement(say)],
    },
    dossierType: {
      name: say('Loan file (Mexico)', 'Expediente de crédito (México)'),
      timeZone: 'America/Mexico_City',
      requires: [
        { anyOf: ['ine', 'passport'], name: say('Official ID', 'Identificación oficial') },
        { type: 'proof-of-address', name: say('Proof of address', 'Comprobante de domicilio') },
        { type: 'bank-statement', name: say('Bank statement', 'Estado de cuenta') },
      ],
      rules: [
        {
          id: 'ine-valid',
          name: say('The voter ID has not expired', 'La credencial está vigente'),
          check: 'notExpired',
          field: 'ine.expires',
          knockOut: true,
        },
        {
          id: 'passport-valid',
          name: say('The passport has not expired', 'El pasaporte está vigente'),
          check: 'notExpired',
          field: 'passport.expires',
          knockOut: true,
        },
        {
          id: 'same-name',
          name: say('The documents name the same person', 'Los documentos son de la misma persona'),
          check: 'equal',
          fields: ['ine.name', 'passport.name', 'proof-of-address.name', 'bank-statement.name'],
          weight: 3,
        },
        {
          id: 'recent-address',
          name: say(
            'The proof of address is at most 90 days old',
            'El comprobante de domicilio tiene 90 días o menos',
          ),
          check: 'maxAge',
          field: 'proof-of-address.date',
          days: 90,
          documents: 'any',
          weight: 2,
        },
        {
          id: 'recent-statement',
          name: say(
            'A statement is at most 90 days old',
            'Un estado de cuenta tiene 90 días o menos',
          ),
          check: 'maxAge',
          field: 'bank-statement.date',
          days: 90,
          documents: 'any',
          weight: 2,
        },
        {
          id: 'balance',
          name: say(
            'The balance is from 10,000 to 5,000,000 pesos',
            'El saldo está entre 10,000 y 5,000,000 de pesos',
          ),
          check: 'range',
          field: 'bank-statement.balance',
          min: 10_000,
          max: 5_000_000,
          currency: 'MXN',
          weight: 2,
        },
      ],
      bands: { approve: 0.85, reject: 0.4 },
    },
  }
}
