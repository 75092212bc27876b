export const MESSAGES = ['hello', 'goodbye']

const HOTEL = { name: 'Mar', timeZone: 'Europe/Madrid', language: 'es', from: 'hola@mar.example' }
const email = (id) => ({ id, type: 'email', subject: id, body: 'Hola, {{ guest.firstName }}.' })
const JOURNEY = {
  name: 'Stay',
  property: 'mar',
  trigger: { event: 'guest.checked_in' },
  steps: [email(MESSAGES[0]), { id: 'rest', type: 'wait', for: '2s' }, email(MESSAGES[1])],
}

export async function openHotel({ call }, tenant) {
  await call('PUT', `${tenant}/properties/mar`, HOTEL)
  await call('PUT', `${tenant}/journeys/stay`, JOURNEY)
  await call('POST', `${tenant}/journeys/stay/publish`, {})
}

export const planGuest = (n) => ({ id: `guest-${n}`, email: `guest${n}@example.com` })

export async function checkIn({ call }, { tenant, id, email }) {
  const guest = { id, email, firstName: 'Ana' }
  await call('POST', `${tenant}/events`, { id, type: 'guest.checked_in', property: 'mar', guest })
}
