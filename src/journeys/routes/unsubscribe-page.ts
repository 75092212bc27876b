import { escapeHtml } from '../templates/markdown.ts'

export type Stage = 'ask' | 'done' | 'gone'

const ENGLISH = {
  ask: 'Do you want to stop getting offers and news? Messages about your bookings will still reach you.',
  button: 'Unsubscribe',
  done: 'You are unsubscribed, and will get no more offers or news.',
  gone: 'This link no longer works. To unsubscribe, reply to the message that you got.',
}

const WORDS = new Map(
  Object.entries({
    en: ENGLISH,
    es: {
      ask: '¿Quiere dejar de recibir ofertas y novedades? Seguirá recibiendo los mensajes sobre sus reservas.',
      button: 'Darme de baja',
      done: 'Se ha dado de baja y no recibirá más ofertas ni novedades.',
      gone: 'Este enlace ya no funciona. Para darse de baja, responda al mensaje que recibió.',
    },
    ca: {
      ask: 'Vol deixar de rebre ofertes i novetats? Continuarà rebent els missatges sobre les seves reserves.',
      button: 'Donar-me de baixa',
      done: "S'ha donat de baixa i no rebrà més ofertes ni novetats.",
      gone: 'Aquest enllaç ja no funciona. Per donar-se de baixa, respongui al missatge que ha rebut.',
    },
    de: {
      ask: 'Möchten Sie keine Angebote und Neuigkeiten mehr erhalten? Nachrichten zu Ihren Buchungen erhalten Sie weiterhin.',
      button: 'Abmelden',
      done: 'Sie sind abgemeldet und erhalten keine Angebote oder Neuigkeiten mehr.',
      gone: 'Dieser Link ist nicht mehr gültig. Antworten Sie zum Abmelden auf die erhaltene Nachricht.',
    },
    fr: {
      ask: "Souhaitez-vous ne plus recevoir d'offres ni d'actualités ? Vous recevrez toujours les messages sur vos réservations.",
      button: 'Me désabonner',
      done: "Votre désabonnement est enregistré. Vous ne recevrez plus d'offres ni d'actualités.",
      gone: 'Ce lien ne fonctionne plus. Pour vous désabonner, répondez au message reçu.',
    },
    it: {
      ask: 'Vuole smettere di ricevere offerte e novità? Continuerà a ricevere i messaggi sulle sue prenotazioni.',
      button: "Annulla l'iscrizione",
      done: "L'iscrizione è annullata. Non riceverà più offerte né novità.",
      gone: "Questo link non funziona più. Per annullare l'iscrizione, risponda al messaggio ricevuto.",
    },
    nl: {
      ask: 'Wilt u geen aanbiedingen en nieuws meer ontvangen? Berichten over uw reserveringen blijft u ontvangen.',
      button: 'Afmelden',
      done: 'U bent afgemeld en ontvangt geen aanbiedingen of nieuws meer.',
      gone: 'Deze link werkt niet meer. Beantwoord het ontvangen bericht om u af te melden.',
    },
    pt: {
      ask: 'Quer deixar de receber ofertas e novidades? Continuará a receber as mensagens sobre as suas reservas.',
      button: 'Cancelar a subscrição',
      done: 'A subscrição foi cancelada. Não receberá mais ofertas nem novidades.',
      gone: 'Esta ligação já não funciona. Para cancelar a subscrição, responda à mensagem que recebeu.',
    },
  }),
)

/** In the first of `languages` that it has words for. */
export function unsubscribePage(
  stage: Stage,
  languages: (string | null)[],
  hotel?: string,
): Response {
  const tags = languages.map((tag) => tag?.trim().toLowerCase().split(/[-;]/)[0] ?? '')
  const language = tags.find((tag) => WORDS.has(tag)) ?? 'en'
  const words = WORDS.get(language) ?? ENGLISH
  const title = escapeHtml(hotel ?? words.button)
  const form = `<form method="post"><button name="List-Unsubscribe" value="One-Click">${words.button}</button></form>`
  const page = `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="robots" content="noindex">
<title>${title}</title>
<style>
:root { color-scheme: light dark; font: 1.1rem/1.5 system-ui, sans-serif }
main { max-width: 30rem; margin: 15vh auto; padding: 0 1.5rem }
button { font: inherit; padding: .6rem 1.4rem; border: 0; border-radius: .4rem; color: #fff; background: #0b5cad; cursor: pointer }
</style>
<main><h1>${title}</h1><p>${words[stage]}</p>${stage === 'ask' ? form : ''}</main>
</html>
`
  return new Response(page, {
    status: stage === 'gone' ? 404 : 200,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy':
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
    },
  })
}
