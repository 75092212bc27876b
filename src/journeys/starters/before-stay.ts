import { HELLO, type Letter, paragraphs, SIGNED, withVariable } from './wording.ts'

function details(labels: [string, string, string, string, string]): string {
  const rows = [
    ['id', ''],
    ['arrival', ' | date: "full"'],
    ['departure', ' | date: "full"'],
    ['roomType', ''],
    ['total', ' | money'],
  ]
  const lines = rows.map(
    ([field, filter], index) =>
      `{% if reservation.${field} %}- **${labels[index]}:** {{ reservation.${field}${filter} }}\n{% endif %}`,
  )
  return lines.join('')
}

export const confirmation: Letter = {
  es: {
    name: 'Confirmación',
    subject: 'Tu reserva en {{ property.name }} está confirmada',
    body: paragraphs(
      HELLO.es,
      'Gracias por elegirnos. Tu reserva está confirmada y estos son sus datos:',
      details(['Localizador', 'Llegada', 'Salida', 'Habitación', 'Total']),
      'Si ves algún error o cambian tus planes, responde a este correo y lo solucionamos.',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Confirmation',
    subject: 'Your booking at {{ property.name }} is confirmed',
    body: paragraphs(
      HELLO.en,
      'Thank you for choosing us. Your booking is confirmed, and here are the details:',
      details(['Reference', 'Arrival', 'Departure', 'Room', 'Total']),
      'If anything looks wrong or your plans change, reply to this email and we will sort it out.',
      SIGNED.en,
    ),
  },
}

export const preArrival: Letter = {
  es: {
    name: 'Antes de llegar',
    subject: 'Ya queda poco para tu estancia en {{ property.name }}',
    body: paragraphs(
      HELLO.es,
      'Te esperamos el **{{ reservation.arrival | date: "full" }}**. Para que la llegada sea ágil:',
      '- Trae el documento de identidad o el pasaporte de cada huésped.\n' +
        '- Dinos a qué hora piensas llegar, sobre todo si es de noche.\n' +
        '- Avísanos de alergias o de cualquier cosa que necesites en la habitación.',
      withVariable('checkInUrl', 'Si quieres ganar tiempo, [haz ya el registro en línea](%s).'),
      'Basta con responder a este correo. ¡Buen viaje!',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Before you arrive',
    subject: 'Your stay at {{ property.name }} is almost here',
    body: paragraphs(
      HELLO.en,
      'We look forward to seeing you on **{{ reservation.arrival | date: "full" }}**. For a smooth arrival:',
      '- Bring an identity card or passport for each guest.\n' +
        '- Tell us when you expect to arrive, especially if it will be late.\n' +
        '- Let us know about allergies, or anything you need in your room.',
      withVariable('checkInUrl', 'To save time at the desk, [check in online](%s).'),
      'Just reply to this email. Have a good trip!',
      SIGNED.en,
    ),
  },
}
