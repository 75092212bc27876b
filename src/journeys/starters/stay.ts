import { HELLO, type Letter, NAME, paragraphs, SIGNED, withVariable } from './wording.ts'

export const information: Letter = {
  es: {
    name: 'Información',
    subject: `Te damos la bienvenida a {{ property.name }}${NAME}`,
    body: paragraphs(
      HELLO.es,
      'Nos alegra tenerte aquí. En recepción te informamos de horarios, transporte y todo lo que te haga falta.',
      '{% if reservation.departure %}Tu salida está prevista para el **{{ reservation.departure | date: "full" }}**.{% endif %}',
      withVariable('wifi', '**Wifi:** %s'),
      withVariable('guideUrl', 'Encontrarás lo demás en la [guía del hotel](%s).'),
      'Si algo de la habitación no está a tu gusto, dínoslo cuanto antes.',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Information',
    subject: `Welcome to {{ property.name }}${NAME}`,
    body: paragraphs(
      HELLO.en,
      'We are glad to have you here. Reception can help with opening times, transport and anything else you need.',
      '{% if reservation.departure %}You are due to check out on **{{ reservation.departure | date: "full" }}**.{% endif %}',
      withVariable('wifi', '**Wi-Fi:** %s'),
      withVariable('guideUrl', 'You will find the rest in our [hotel guide](%s).'),
      'If anything in your room is not to your liking, please tell us straight away.',
      SIGNED.en,
    ),
  },
}

export const services: Letter = {
  es: {
    name: 'Servicios',
    subject: 'Ideas para disfrutar de tu estancia',
    body: paragraphs(
      HELLO.es,
      '¿Ya has deshecho la maleta? Podemos recomendarte dónde cenar, organizar una excursión o ayudarte a celebrar algo especial.',
      withVariable('servicesUrl', '[Descubre nuestros servicios](%s)'),
      'Responde a este correo o pásate por recepción, y nos encargamos del resto.',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Services',
    subject: 'Ideas for making the most of your stay',
    body: paragraphs(
      HELLO.en,
      'All unpacked? We can suggest a place for dinner, arrange a day out or help you celebrate something special.',
      withVariable('servicesUrl', '[See what we offer](%s)'),
      'Reply to this email or stop by reception, and we will take care of the rest.',
      SIGNED.en,
    ),
  },
}

export const satisfaction: Letter = {
  es: {
    name: 'Satisfacción',
    subject: `¿Qué tal tu estancia${NAME}?`,
    body: paragraphs(
      HELLO.es,
      'Queremos saber si todo ha estado a tu gusto hasta ahora. Si hay algo que podamos mejorar, por pequeño que sea, responde a este correo y nos ocupamos.',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Satisfaction',
    subject: `How is your stay${NAME}?`,
    body: paragraphs(
      HELLO.en,
      'We would like to know whether everything has been to your liking so far. If there is anything we can do better, however small, reply to this email and we will see to it.',
      SIGNED.en,
    ),
  },
}

export const survey: Letter = {
  es: {
    name: 'Encuesta',
    subject: '¿Cómo fue tu estancia en {{ property.name }}?',
    body: paragraphs(
      HELLO.es,
      'Gracias por alojarte con nosotros. ¿Qué te gustó más? ¿Qué cambiarías?',
      withVariable(
        'surveyUrl',
        '[Cuéntanoslo en una breve encuesta](%s).',
        'Cuéntanoslo respondiendo a este correo.',
      ),
      'Ojalá volvamos a verte pronto.',
      SIGNED.es,
    ),
  },
  en: {
    name: 'Survey',
    subject: 'How was your stay at {{ property.name }}?',
    body: paragraphs(
      HELLO.en,
      'Thank you for staying with us. What did you enjoy most? What would you change?',
      withVariable(
        'surveyUrl',
        '[Tell us in a short survey](%s).',
        'Tell us by replying to this email.',
      ),
      'We hope to see you again soon.',
      SIGNED.en,
    ),
  },
}
