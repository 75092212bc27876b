import { journeys } from 'certeza/journeys'
import { openConsole } from '../support/browser.ts'
import { serve } from '../support/server.ts'
import { mailServer } from '../support/smtp.ts'

export const email = (id, name, more = {}) => ({
  ...{ id, name, type: 'email', subject: `About ${id}`, body: 'Hello, {{ guest.firstName }}.' },
  ...more,
})

export const CHECK_IN = { event: 'guest.checked_in', dedupe: { mode: 'window', hours: 336 } }

/** A hotel with one draft, a real mail server, and a way to open the draft in the builder. */
export async function hotel(stage, journey = {}) {
  const mail = await mailServer()
  const engine = await stage().open()
  const served = await serve(engine, { modules: [journeys({ smtpUrl: mail.url })] })
  const { api } = served
  await api.ok('PUT', '/properties/mar-azul', {
    ...{ name: 'Hotel Mar Azul', timeZone: 'Europe/Madrid', language: 'en' },
    from: 'hola@marazul.example',
  })
  const definition = {
    name: 'Welcome',
    property: 'mar-azul',
    trigger: CHECK_IN,
    steps: [],
    ...journey,
  }
  await api.ok('PUT', '/journeys/welcome', definition)
  return {
    ...{ ...served, engine, mail, definition },
    stored: () => api.ok('GET', '/journeys/welcome'),
    open: (query = '', options = {}) =>
      openConsole(served, `/t/acme/journeys/welcome${query}`, options),
  }
}
