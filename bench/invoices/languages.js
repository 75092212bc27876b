// `labels` are those of the fields, and a pipeline knows them all. It knows none of the `others`,
// many of which contain a label. Alternatives are parted by "|".
const LANGUAGES = {
  en: {
    labels: {
      number: 'Invoice number|Invoice No.|Invoice #|Invoice',
      date: 'Date|Invoice date|Date of issue',
      due: 'Due date|Payment due|Due',
      subtotal: 'Subtotal|Sub-total|Total before tax',
      tax: 'Tax|VAT|Sales tax',
      total: 'Total|Total due|Amount due|Grand total',
      taxId: 'Tax ID|VAT No.',
      customer: 'Bill to|Customer|Sold to',
    },
    others: {
      title: 'INVOICE|Invoice|TAX INVOICE',
      order: 'Order number|PO No.',
      delivered: 'Delivery date|Order date|Ship date',
      account: 'Customer No.|Account',
      units: 'Total units|Total items',
      carried: 'Page total|Carried forward',
      ship: 'Ship to',
      page: 'Page {0} of {1}',
      headings: 'Description;Qty;Unit price;Total|Item;Quantity;Price;Amount',
      prose:
        'Please pay the total by the due date, quoting the invoice number. Claims are accepted for 30 days from the date of delivery.|' +
        'The total includes tax where it applies. Interest of 1.5% a month is charged on any amount due after 45 days.',
      goods:
        'Copy paper, A4|Toner cartridge|Site survey|Steel brackets|Total care plan|Courier service|Network cable, 20 m|Desk lamp',
    },
  },
  es: {
    labels: {
      number: 'Factura N.º|Número de factura|Folio|Factura',
      date: 'Fecha|Fecha de emisión|Fecha de factura',
      due: 'Fecha de vencimiento|Vencimiento|Fecha límite de pago',
      subtotal: 'Subtotal|Base imponible|Total sin IVA',
      tax: 'IVA|I.V.A.|Impuestos',
      total: 'Total|Total a pagar|Importe total|Total factura',
      taxId: 'NIF|RFC|CIF',
      customer: 'Cliente|Facturar a|Receptor',
    },
    others: {
      title: 'FACTURA|Factura',
      order: 'Número de pedido|Orden de compra',
      delivered: 'Fecha de entrega|Fecha del pedido',
      account: 'N.º de cliente|Cuenta',
      units: 'Total de piezas|Total artículos',
      carried: 'Total de la página|Suma y sigue',
      ship: 'Enviar a',
      page: 'Página {0} de {1}',
      headings: 'Descripción;Cant.;Precio;Total|Concepto;Cantidad;P. unitario;Importe',
      prose:
        'Pague el total antes de la fecha de vencimiento e indique el número de factura. Se admiten devoluciones 30 días desde la fecha de entrega.|' +
        'El total incluye el IVA. Pasados 45 días, el cliente pagará un interés del 1,5 % mensual sobre esta factura.',
      goods:
        'Papel bond, caja|Cartucho de tóner|Visita técnica|Soportes de acero|Póliza cobertura total|Mensajería|Cable de red, 20 m|Lámpara de mesa',
    },
  },
  de: {
    labels: {
      number: 'Rechnungsnummer|Rechnung Nr.',
      date: 'Datum|Rechnungsdatum',
      due: 'Fällig am|Zahlbar bis',
      subtotal: 'Zwischensumme|Summe netto',
      tax: 'MwSt.|USt.',
      total: 'Summe|Gesamtbetrag|Summe brutto',
      taxId: 'USt-IdNr.|Steuernummer',
      customer: 'Kunde|Rechnung an',
    },
    others: {
      title: 'RECHNUNG|Rechnung',
      order: 'Bestellnummer',
      delivered: 'Lieferdatum|Datum der Lieferung',
      account: 'Kundennummer',
      units: 'Summe Stück',
      carried: 'Übertrag',
      ship: 'Lieferung an',
      page: 'Seite {0} von {1}',
      headings: 'Bezeichnung;Menge;Einzelpreis;Summe',
      prose:
        'Bitte überweisen Sie den Gesamtbetrag innerhalb von 30 Tagen und geben Sie die Rechnungsnummer an.',
      goods:
        'Kopierpapier, A4|Tonerkartusche|Wartung vor Ort|Stahlwinkel|Kurierdienst|Netzwerkkabel, 20 m',
    },
  },
  fr: {
    labels: {
      number: 'Facture n°|Numéro de facture',
      date: 'Date|Date de facture',
      due: "Date d'échéance|Échéance",
      subtotal: 'Total HT|Sous-total',
      tax: 'TVA|Total TVA',
      total: 'Total|Total TTC|Net à payer',
      taxId: 'N° TVA|SIRET',
      customer: 'Client|Facturé à',
    },
    others: {
      title: 'FACTURE|Facture',
      order: 'N° de commande',
      delivered: 'Date de livraison',
      account: 'Code client',
      units: 'Total articles',
      carried: 'À reporter',
      ship: 'Livré à',
      page: 'Page {0} sur {1}',
      headings: 'Désignation;Qté;Prix unitaire;Total',
      prose:
        "Merci de régler le total avant la date d'échéance. Tout retard entraîne une indemnité de 40 euros.",
      goods:
        'Papier, A4|Cartouche de toner|Visite technique|Équerres en acier|Coursier|Câble réseau, 20 m',
    },
  },
  pt: {
    labels: {
      number: 'Fatura n.º|Número da fatura',
      date: 'Data|Data de emissão',
      due: 'Data de vencimento|Vencimento',
      subtotal: 'Subtotal|Total sem impostos',
      tax: 'Impostos|IVA',
      total: 'Total|Valor total|Total a pagar',
      taxId: 'CNPJ|NIF',
      customer: 'Cliente|Faturar a',
    },
    others: {
      title: 'FATURA|Fatura',
      order: 'Número do pedido',
      delivered: 'Data de entrega',
      account: 'Código do cliente',
      units: 'Total de itens',
      carried: 'A transportar',
      ship: 'Entregar a',
      page: 'Página {0} de {1}',
      headings: 'Descrição;Qtd.;Preço;Total',
      prose:
        'Pague o total até a data de vencimento e indique o número da fatura. Trocas em até 30 dias.',
      goods:
        'Papel, A4|Cartucho de toner|Visita técnica|Suportes de aço|Entrega expressa|Cabo de rede, 20 m',
    },
  },
}

const TYPES = { date: 'date', due: 'date', subtotal: 'money', tax: 'money', total: 'money' }

const listed = (phrases) =>
  Object.fromEntries(Object.entries(phrases).map(([id, text]) => [id, text.split('|')]))

/** A seller of any other language bills in English, and spells numbers and dates its own way. */
export function vocabulary(locale) {
  const { labels, others } = LANGUAGES[new Intl.Locale(locale).language] ?? LANGUAGES.en
  return { labels: listed(labels), others: listed(others) }
}

/** The fields of the one pipeline that reads every invoice of the locale's language. */
export function fieldsFor(locale) {
  return Object.entries(vocabulary(locale).labels).map(([id, labels]) => ({
    id,
    type: TYPES[id] ?? 'text',
    labels,
    required: false,
  }))
}
