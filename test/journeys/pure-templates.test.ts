import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import * as templates from '../../src/journeys/templates/index.ts'
import { facts, hotel, mail } from './pure-support.ts'

const LEAVE = 'https://certeza.example/u/abc'
const SPA = 'https://marazul.example/spa_day?a=1&b=2'
const render = (step, known) =>
  templates.renderMessage(step, { journey: {}, facts: facts(known), unsubscribeUrl: LEAVE })
const email = (body, known, changes) => render(mail('a', { body, ...changes }), known)
const named = (firstName) => ({ guest: { firstName } })
const links = (html) => [...html.matchAll(/href="([^"]*)"/g)].map((match) => match[1])

test("O'Brien & Sons is literal in the subject and text, and escaped in HTML", () => {
  const source = 'Hola, {{ guest.firstName }}'
  const { subject, text, html } = email(source, named("O'Brien & Sons"), { subject: source })
  expect([subject, text]).toEqual(["Hola, O'Brien & Sons", "Hola, O'Brien & Sons\n"])
  expect(html).toContain('Hola, O&#39;Brien &amp; Sons</p>')
})

test("no guest text changes a mail's markup, links or headers", () => {
  const body = `{{ guest.firstName }}\n\n# {{ guest.firstName | upcase }}
{% assign n = guest.firstName | append: "!" %}- **{{ n }}** \`{{ n }}\`

[{{ n }}](https://marazul.example/?n={{ n }}) ![{{ n }}](https://marazul.example/{{ n }}.png)`
  const shape = (html) =>
    html
      .replaceAll('<br>', '')
      .replace(/"[^"]*"/g, '""')
      .match(/<[^>]*>/g)
  const usual = shape(email(body, named('Ana')).html)
  const pieces = ['<b>', '"', "'", '**', '`', '[x](https://other.example)', 'https://other.example']
  pieces.push(
    '\n\n# ',
    '\r\nBcc: x',
    '{{ guest.email }}',
    '\uFDD00\uFDD2',
    ')',
    '&lt;',
    '$&',
    'ñ😀',
  )
  const promise = fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1 }), (parts) => {
    const name = parts.join('')
    const { html, subject } = email(body, named(name), { subject: '{{ guest.firstName }}' })
    expect(shape(html)).toEqual(usual)
    expect(subject).not.toMatch(/[\r\n]/)
    const url = new URL(links(html)[0].replaceAll('&#39;', "'"))
    expect([url.host, [...url.searchParams]]).toEqual([
      'marazul.example',
      [['n', `${name.replaceAll('\r', '')}!`]],
    ])
  })
  fc.assert(promise, { seed: 5, numRuns: 300 })
})

test.each([
  ['https://PMS.example/in?r=1&k=a_b_', ['https://pms.example/in?r=1&amp;k=a_b_']],
  ['https://pms.example.other.example/', []],
  ['https://pms.example@other.example/', []],
  ['http://pms.example/', []],
  [undefined, []],
])("the hotel system's link %s works only at the host that the text names", (url, expected) => {
  const body = '[Entra]({{ reservation.attributes.url | link: "pms.example" }})'
  expect(links(email(body, { reservation: { attributes: { url } } }).html)).toEqual(expected)
})

test('a property variable that is a whole URL works as one', () => {
  const { html, text } = email(
    '[Spa]({{ property.variables.spaUrl }}&n={{ guest.firstName }}) o {{ property.variables.spaUrl }}.',
    named('A&B c'),
  )
  expect(text).toBe(`Spa (${SPA}&n=A%26B%20c) o ${SPA}.\n`)
  expect(links(html)).toEqual(
    [`${SPA}&n=A%26B%20c`, SPA].map((url) => url.replaceAll('&', '&amp;')),
  )
})

test.each([
  '[Mira]({{ guest.firstName }})',
  '[Mira](https://marazul.example{{ guest.firstName }})',
  '[Mira](javascript:void(0))',
  '[Mira]({{ property.variables.missing }})',
])('%s keeps its words and is no link', (body) => {
  const { html, text } = email(body, named('https://other.example'))
  expect([links(html), text]).toEqual([[], 'Mira\n'])
})

test('the text part reads as plain text', () => {
  const body =
    '# Hola\n\nUno **dos**\ntres <b>\n\n1. a\n   - b\n2. c\n\n[Escribe](mailto:{{ property.email }})'
  expect(email(body).text).toBe(
    'Hola\n\nUno dos\ntres <b>\n\n1. a\n  - b\n2. c\n\nEscribe (hola@marazul.example)\n',
  )
  expect(email(body).html).toContain('<strong>dos</strong><br>\ntres &lt;b&gt;')
})

test.each([
  ['en', 'en March 1, 2027'],
  ['en-GB', 'en 1 March 2027'],
  ['pt-PT', 'br 1 de março de 2027'],
  ['es-AR', 'base 1 de marzo de 2027'],
  ['es-MX', 'mx 1 de marzo de 2027'],
  ['fr', 'base 1 de marzo de 2027'],
  [null, 'base 1 de marzo de 2027'],
])('a guest who speaks %s reads "%s"', (language, expected) => {
  const text = (word) => ({ subject: `${word} {{ reservation.arrival | date }}`, body: 'x' })
  const translations = { en: text('en'), 'pt-BR': text('br'), 'es-mx': text('mx') }
  const step = mail('a', { ...text('base'), translations })
  expect(render(step, { guest: { language } }).subject).toBe(expected)
})

test.each(['Pacific/Kiritimati', 'America/Los_Angeles'])('a date is not shifted in %s', (zone) => {
  // The host's own clocks change on that day.
  vi.stubEnv('TZ', 'America/Los_Angeles')
  const body = '{{ reservation.arrival | date }} {{ reservation.arrival | date: "%A %d/%m" }}'
  const known = { property: { timeZone: zone }, reservation: { arrival: '2027-03-14' } }
  const { text } = email(body, known)
  vi.unstubAllEnvs()
  expect(text).toBe('14 de marzo de 2027 domingo 14/03\n')
})

test("an instant shows in the property's zone, and numbers in the text's language", () => {
  const body = `{{ event.occurredAt | date: "short" }} {{ event.occurredAt | time }}
{{ reservation.total | money }} {{ reservation.total | number: 1 }}`
  const event = { occurredAt: '2027-03-01T23:30:00Z' }
  const { text } = email(body, { event, reservation: { total: 12345.5, currency: 'EUR' } })
  expect(text).toBe('2/3/27 0:30\n12.345,50\u00a0€ 12.345,5\n')
})

test('marketing carries one unsubscribe link, and other mail none', () => {
  const marketing = { purpose: 'marketing' }
  expect(email('x', {}, marketing).text).toBe(`x\n\nDarse de baja de estos mensajes: ${LEAVE}\n`)
  expect(links(email('x', {}, marketing).html)).toEqual([LEAVE])
  expect(links(email('[Baja]({{ unsubscribeUrl }})', {}, marketing).html)).toEqual([LEAVE])
  expect(links(email('x').html)).toEqual([])
  expect(render({ type: 'sms', body: 'x', ...marketing }).text).toContain(LEAVE)
})

test.each([
  ['{% include "package.json" %}', /include/],
  ['{% render "package.json" %}', /render/],
  ['{% layout "package.json" %}', /layout/],
  ['{% echo guest.firstName %}', /echo/],
  ['{{ guest.firstName | raw }}', /raw/],
  ['{% if guest.id %}', /not closed/],
  ['{% for n in (1..999999999) %}{% endfor %}', /memory/],
  [
    '{% assign r = (1..900) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}',
    /operations/,
  ],
  [`{% for n in (1..900) %}${'x'.repeat(1000)}{% endfor %}`, /characters/],
  [
    '{% assign s = "xx" %}{% for n in (1..40) %}{% assign s = s | append: s %}{% endfor %}',
    /memory/,
  ],
  ['{{ 1 }}'.repeat(501), /500 variables/],
  [`{{ 1 ${'| abs'.repeat(100)} }}`, /longer than 500/],
  [`{{ 1 ${'| abs'.repeat(90)} }}`.repeat(30), /in all/],
])('a template that reads files, skips escaping or runs away is refused (%#)', (body, message) => {
  expect(() => email(body)).toThrow(templates.TemplateError)
  expect(() => email(body)).toThrow(message)
})

test('a template sees neither prototypes nor fields that are not listed', () => {
  const body = '[{{ guest.constructor.name }}{{ guest.__proto__ }}{{ guest.token }}{{ guest }}]'
  expect(email(body, { guest: { token: 'secret' } }).text).toBe('[]\n')
})

test('a webhook body is JSON of the written shape, whatever the guest is called', () => {
  const name = '", "admin": true, "x": "\\'
  const step = {
    type: 'webhook',
    url: 'https://crm.example/{{ guest.firstName | slice: 0, 3 }}',
    body: {
      hi: 'Hi {{ guest.firstName }}',
      more: ['{{ reservation.nights }}', '{{ guest.phone }}', 1],
    },
  }
  const { url, body } = render(step, named(name))
  expect(url).toBe('https://crm.example/%22%2C%20')
  expect(JSON.parse(body)).toEqual({ hi: `Hi ${name}`, more: [3, null, 1] })
  expect(JSON.parse(render({ ...step, body: undefined }).body).guest.id).toBe('g-7')
  const redirected = { ...step, url: '{{ guest.firstName }}' }
  expect(() => render(redirected, named('https://other.example/'))).toThrow(/URL/)
})

test('SMS and WhatsApp get plain text, with values in addresses encoded', () => {
  const source = '{{ guest.firstName }}: https://marazul.example/?n={{ guest.firstName }}'
  const address = 'https://marazul.example/?n=A%0A%26B'
  expect(render({ type: 'sms', body: source }, named('A\n&B')).text).toBe(`A\n&B: ${address}`)
  const step = { type: 'whatsapp', template: 'HX1', variables: { 1: source } }
  const known = { guest: { firstName: 'A\n&B', language: 'en' } }
  expect(render({ ...step, translations: { en: { template: 'HX2' } } }, known)).toEqual({
    language: 'en',
    template: 'HX2',
    variables: { 1: `A &B: ${address}` },
  })
})

test('every variable that the picker offers prints something', () => {
  const known = {
    guest: { lastName: 'Gil', phone: '+34600111222' },
    reservation: {
      room: '1',
      roomType: 'x',
      source: 'x',
      adults: 1,
      children: 0,
      total: 1,
      currency: 'EUR',
    },
    event: { id: 'e', occurredAt: '2027-03-01T10:00:00Z' },
  }
  const rendering = { journey: {}, facts: facts(known), unsubscribeUrl: LEAVE }
  rendering.facts.property.id = 'mar-azul'
  const offered = templates.knownVariables(hotel())
  const printed = ({ insert }) => templates.renderSms({ body: insert }, rendering).text
  expect(offered.filter((variable) => !printed(variable))).toEqual([])
  expect(offered).toContainEqual(
    expect.objectContaining({ name: 'property.variables.spaUrl', type: 'url' }),
  )
})
