import type { Say, Starter } from './starter.ts'

/** It has no locale, so a date such as 03/04/2027 is flagged until its user gives one. */
export function invoices(say: Say): Starter {
  return {
    id: 'invoices',
    dossierType: null,
    pipeline: {
      languages: ['spa', 'eng'],
      reviewUnclassified: true,
      types: [
        {
          id: 'invoice',
          name: say('Invoice', 'Factura'),
          keywords: [
            'factura',
            'invoice',
            'CFDI',
            'folio fiscal',
            'base imponible',
            'subtotal',
            'bill to',
          ],
          fields: [
            {
              id: 'number',
              name: say('Number', 'Número'),
              labels: [
                'Invoice number',
                'Invoice No.',
                'Invoice #',
                'Factura N.º',
                'Factura No.',
                'Número de factura',
                'N.º de factura',
                'Serie y folio',
                'Folio',
              ],
              required: true,
            },
            {
              id: 'date',
              name: say('Date', 'Fecha'),
              type: 'date',
              labels: [
                'Invoice date',
                'Date of issue',
                'Issue date',
                'Date',
                'Fecha de emisión',
                'Fecha y hora de emisión',
                'Fecha de expedición',
                'Fecha de factura',
                'Fecha',
              ],
              required: true,
            },
            {
              id: 'dueDate',
              name: say('Due date', 'Vencimiento'),
              type: 'date',
              labels: [
                'Due date',
                'Date due',
                'Payment due',
                'Fecha de vencimiento',
                'Vencimiento',
                'Fecha límite de pago',
              ],
            },
            {
              id: 'customer',
              name: say('Customer', 'Cliente'),
              labels: [
                'Bill to',
                'Billed to',
                'Sold to',
                'Customer',
                'Cliente',
                'Facturar a',
                'Nombre receptor',
              ],
            },
            {
              id: 'taxId',
              name: say('Tax ID', 'Identificación fiscal'),
              labels: ['Tax ID', 'VAT No.', 'VAT number', 'RFC emisor', 'RFC', 'NIF', 'CIF'],
            },
            {
              id: 'subtotal',
              name: 'Subtotal',
              type: 'money',
              labels: [
                'Subtotal',
                'Sub-total',
                'Total before tax',
                'Base imponible',
                'Total sin IVA',
              ],
            },
            {
              id: 'tax',
              name: say('Tax', 'Impuestos'),
              type: 'money',
              labels: [
                'Tax',
                'Sales tax',
                'VAT',
                'IVA',
                'I.V.A.',
                'Impuestos trasladados',
                'Impuestos',
              ],
            },
            {
              id: 'total',
              name: 'Total',
              type: 'money',
              labels: [
                'Total',
                'Total due',
                'Amount due',
                'Grand total',
                'Total a pagar',
                'Importe total',
                'Total factura',
              ],
              required: true,
            },
          ],
        },
      ],
    },
  }
}
