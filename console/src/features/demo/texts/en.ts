export const en = {
  shop: {
    title: 'Shop',
    about:
      'A shop ships its orders through carriers that run on this machine. Choose what goes wrong, settle it, and check what the carrier really made.',
    place: 'Place this order',
    placeMany: 'Place 20 orders',
  },
  scenario: {
    replyLost: {
      title: 'The reply is lost',
      what: 'The carrier ships, and offers no way to check. Find the order in its books and confirm it.',
    },
    requestLost: {
      title: 'The request is lost',
      what: 'It looks just the same, but the books have nothing. Say that it did not happen.',
    },
    recoverable: {
      title: 'A reply that can be recovered',
      what: 'This carrier can be asked. Recover the response, which cannot ship twice.',
    },
    replayed: {
      title: 'A doubt that settles itself',
      what: 'The courier honours keys, so Certeza replays the same request and needs nobody.',
    },
    rejected: {
      title: 'The carrier rejects it',
      what: 'The postcode lacks a digit. Nothing was shipped, so correct it and continue.',
    },
    review: {
      title: 'A large order',
      what: 'It waits in the inbox, for as long as it takes, until someone decides.',
    },
    failedChild: {
      title: 'The invoice fails',
      what: 'The order has shipped when its child run fails. A rerun does not ship it again.',
    },
    rush: {
      title: 'A rush',
      what: 'The label printer has two slots. Watch the orders move up its line.',
    },
  },
  mail: {
    title: 'Mailbox',
    about:
      'All that the hotels send arrives at a mail server on this machine, and goes no further.',
    subject: 'Subject',
    from: 'From',
    to: 'To',
    received: 'Received',
    message: 'The message',
    hotel: 'Hotel',
    book: 'A guest books',
    checkIn: 'A guest checks in',
    enrolled: 'The guest is enrolled, and their mail is on its way.',
    notEnrolled: 'Nobody was enrolled. The outcomes of that hotel’s journey say why.',
    none: 'No mail yet',
    noneNext: 'Choose a hotel above, and have a guest book or check in.',
  },
  files: {
    title: 'Sample files',
    about:
      'Download one, and drop it on a dossier or on the list of documents. They are all made up.',
    download: 'Download',
  },
  file: {
    photo: { title: 'A phone photo of an ID', what: 'Elena’s dossier, loan-1003, lacks it.' },
    statement: {
      title: 'A bank statement',
      what: 'The one that was requested from Elena. With her ID, it completes the dossier.',
    },
    bill: {
      title: 'A recent power bill',
      what: 'Andrés’s is too old. Request another in his dossier, loan-1002, and upload this one.',
    },
    scan: {
      title: 'Three documents in one scan',
      what: 'Rafael’s whole file, for a new dossier. His balance is low, so you decide.',
    },
    invoice: {
      title: 'An invoice',
      what: 'A PDF with text, to drop in Documents. Choose the pipeline “invoices” first.',
    },
  },
  books: {
    title: "The carriers' books",
    about: 'What they really made. Certeza cannot see this; a person would phone to ask.',
    totals: 'Shipments: {{shipments}} · Duplicates: {{duplicates}}',
    search: 'Order number',
    shipment: 'Shipment',
    order: 'Order',
    carrier: 'Carrier',
    made: 'Made',
    remark: 'Remark',
    lookup: 'Express',
    phone: 'Freight',
    replyLost: 'Reply lost',
    duplicate: 'Duplicate',
    none: 'No shipment was made',
    noneNext: 'If this order is in doubt, you now have the evidence that it did not happen.',
  },
}
