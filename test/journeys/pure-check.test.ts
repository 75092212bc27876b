import { describe, expect, test } from 'vitest'
import { journeySchema, simulationSchema } from '../../src/journeys/model/index.ts'
import { checkJourney, simulate } from '../../src/journeys/rules/index.ts'
import { starters } from '../../src/journeys/starters/index.ts'
import { ana, fork, hotel, is, journey, mail, stay, until } from './pure-support.ts'

const NOW = new Date('2027-02-01T10:00Z')
const brief = (findings) =>
  findings.map((it) => [it.code, it.stepId, it.field].filter(Boolean).join(' '))
const says = (body) => [mail('a', { body })]
const on = (event, dedupe, filter) => ({ trigger: { event, dedupe, filter } })
const window = (hours, scope) => ({ mode: 'window', hours, scope })
const byStay = { mode: 'entity', entity: 'reservation', hours: 336 }
const text = { subject: 'x', body: 'x' }
const filtered = (condition) => on('x', window(1), [condition])

test.each([
  ['no_steps steps', []],
  ['missing_event trigger.event', says('x'), on('')],
  ['unknown_field trigger.filter.0.field', says('x'), filtered(is('reservation.state', 'x'))],
  ['missing_value trigger.filter.0.value', says('x'), filtered(is('guest.email'))],
  ['wrong_value trigger.filter.0.value', says('x'), filtered(is('reservation.arrival', '1/3/27'))],
  ['lateness_too_short maxLateness', says('x'), { maxLateness: '0s' }],
  ['empty_text a subject', [fork('f', [mail('a', { subject: ' ' })])]],
  [
    'empty_text a translations.en.body',
    [mail('a', { translations: { en: { ...text, body: '' } } })],
  ],
  ['repeated_language a translations', [mail('a', { translations: { en: text, EN: text } })]],
  ['invalid_template a body', says('{{ guest.firstName')],
  ['invalid_template a body', says('{{ reservation.arrival | date: "lung" }}')],
  ['invalid_template a body', says('{% for n in (1..99999) %}x{% endfor %}')],
  ['unknown_variable a body', says('{% if false %}{{ guest.nickname }}{% endif %}')],
  [
    'unknown_variable a body.x.0',
    [{ id: 'a', type: 'webhook', url: 'https://a.example', body: { x: ['{{ y }}'] } }],
  ],
  ['missing_property_variable a body', says('{{ property.variables.golfUrl }}')],
  ['invalid_link a body', says('[Spa](www.marazul.example)')],
  ['invalid_link a body', says('[Spa]({{ guest.attributes.url }})')],
  ['invalid_link a url', [{ id: 'a', type: 'webhook', url: 'mailto:a@b.example' }]],
  ['invalid_recipient a to', [mail('a', { to: '{{ guest.email }}' })]],
  ['wait_needs_one w for', [{ id: 'w', type: 'wait' }]],
  [
    'empty_condition f branches.0.when',
    [{ id: 'f', type: 'branch', branches: [{ when: [], steps: [] }] }],
  ],
  ['no_branches s branches', [{ id: 's', type: 'split', branches: [] }]],
  [
    'split_total s branches',
    [{ id: 's', type: 'split', branches: [50, 40].map((percent) => ({ percent, steps: [] })) }],
  ],
])('publishing is refused with %s', (expected, steps, changes) => {
  expect(brief(checkJourney(journey(steps, changes), hotel()).errors)).toEqual([expected])
})

test.each([
  [
    'window_on_booking trigger.dedupe',
    says('x'),
    on('reservation.created', window(24), [is('reservation.status', 'confirmed')]),
  ],
  ['unconfirmed_bookings trigger.filter', says('x'), on('reservation.created', byStay)],
  ['window_shorter_than_stay trigger.dedupe.hours', says('x'), on('guest.checked_in', window(24))],
  ['entity_resync trigger.dedupe', says('x'), on('guest.checked_in', byStay)],
  ['journey_scope_to_guests trigger.dedupe', says('x'), on('x', window(1, 'journey'))],
  ['no_duplicate_rule trigger.dedupe', says('x'), on('x')],
  ['similar_event trigger.event', says('x'), on('guest.checkedin', byStay)],
  [
    'always_exits exit.onCancel',
    says('x'),
    { ...on('reservation.cancelled', byStay), exit: { onCancel: true } },
  ],
  ['similar_variable a body', says('{% if property.variables.spaURL %}x{% endif %}')],
  [
    'no_unsubscribe a purpose',
    [{ id: 'a', type: 'whatsapp', template: 'HX1', purpose: 'marketing' }],
  ],
  ['missing_translation b translations', [mail('a', { translations: { en: text } }), mail('b')]],
  ['trailing_wait until type', [mail('a'), until('departure', 0, '10:00')]],
  ['wait_in_quiet_hours until until.time', [until('departure', 0, '07:00'), mail('a')]],
  ['wait_already_past until until.days', [until('arrival', -1, '10:00'), mail('a')]],
])('the author is warned of %s', (expected, steps, changes) => {
  const property = hotel({ quietHours: { from: '22:00', to: '08:00' } })
  const { errors, warnings } = checkJourney(journey(steps, changes), property)
  expect([errors, brief(warnings)]).toEqual([[], [expected]])
})

test.each([
  ['Hola{% if guest.firstName %}, {{ guest.firstName }}:', 'missing_endif'],
  ['Hola, {{ guest.firstName }}{% endif %}:', 'missing_if'],
  ['Hola, {{ guest.firstName }:', 'missing_braces'],
  ['Hola{% if guest.firstName', 'missing_braces'],
  ['{{ guest.firstName | shout }}', undefined],
])('the slip in %j has a name that can be translated', (body, slip) => {
  const { errors } = checkJourney(journey([mail('a', { body })]), hotel())
  expect(errors.map(({ code, params }) => [code, params.slip])).toEqual([
    ['invalid_template', slip],
  ])
})

test.each([
  ['Hola, [Nombre]:', ['[Nombre]']],
  ['Te esperamos en [Nombre del hotel]', ['[Nombre del hotel]']],
  ['Hello {first_name}', ['{first_name}']],
  ['[Nombre del plato](https://mar.example/carta)', []],
  ['[Importante] {% assign name = guest.firstName %}{{ name }}', []],
])('a placeholder typed by hand, which guests would read, is pointed out: %j', (body, typed) => {
  const { errors, warnings } = checkJourney(journey([mail('a', { body })]), hotel())
  expect([errors, warnings.map(({ params }) => params.text)]).toEqual([[], typed])
})

test.each([
  ['guest.firstNmae', 'guest.firstName'],
  ['first_name', 'guest.firstName'],
  ['property.spaUrl', 'property.variables.spaUrl'],
  ['guest.shoeSize', undefined],
])('for the unknown variable %s, the suggestion is %s', (name, suggestion) => {
  const [error] = checkJourney(journey(says(`{{ ${name} }}`)), hotel()).errors
  expect(error.params).toEqual({ name, suggestion })
})

test('local names, custom data and variables with a fallback are accepted', () => {
  const body = `{% assign n = guest.fullName %}{{ n }} {{ guest.firstName.size }}
{% for tag in guest.attributes.tags %}{{ forloop.index }} {{ tag.name }}{% endfor %}
{{ property.variables.phone | default: "recepción" }} [Spa]({{ property.variables.spaUrl }})`
  expect(checkJourney(journey(says(body)), hotel())).toEqual({ errors: [], warnings: [] })
})

describe('a simulation', () => {
  const run = (steps, sample = {}, property = {}) => {
    const whole = { guest: ana, reservation: stay, ...sample }
    const { items } = simulationSchema.parse(simulate(journey(steps), hotel(property), whole, NOW))
    return items.map((it) =>
      [it.stepId, it.localTime.slice(8, 16), it.outcome, it.reason ?? it.path ?? []]
        .flat()
        .join(' '),
    )
  }

  test('shows each message at its local time, and each skip with its reason', () => {
    const steps = [mail('info'), { id: 'w', type: 'wait', for: '8h' }, mail('spa'), mail('more')]
    steps.push(until('arrival', 0, '09:00', { ifPast: 'skip' }))
    steps.unshift(until('arrival', -1, '09:00', { id: 'past', ifPast: 'skip' }), mail('tips'))
    const rules = {
      quietHours: { from: '22:00', to: '08:00' },
      frequencyCap: { messages: 2, hours: 24 },
    }
    expect(run(steps, {}, rules)).toEqual([
      'past 01T15:00 waited past',
      'tips 01T15:00 skipped wait_past',
      'info 01T15:00 sent',
      'w 01T23:00 waited',
      'spa 02T08:00 sent quiet_hours',
      'more 02T08:00 skipped frequency_cap',
      'until 02T08:00 waited past',
    ])
  })

  test('follows forks, rejoins, and stops at an exit', () => {
    const waiting = {
      id: 'w',
      type: 'waitForEvent',
      event: 'x',
      timeout: '1d',
      onEvent: [mail('yes')],
    }
    const steps = [fork('f', [mail('gold')], [waiting]), mail('end')]
    expect(run(steps).slice(1)).toEqual(['w 02T15:00 branched onTimeout', 'end 02T15:00 sent'])
    expect(run(steps, { paths: { w: 'onEvent' } })).toContain('yes 01T15:00 sent')
    const reservation = { ...stay, status: 'cancelled' }
    expect(run([fork('f', [], [mail('a')]), mail('b')], { reservation }).slice(1)).toEqual([
      'a 01T15:00 exited reservation_cancelled',
    ])
  })

  test('of a broken draft shows the broken step and goes on', () => {
    expect(run([mail('a', { body: '{% if' }), mail('b')])).toEqual([
      'a 01T15:00 failed invalid_template',
      'b 01T15:00 sent',
    ])
  })
})

describe.each(['es', 'en'])('the starters in %s', (language) => {
  const all = starters('mar-azul', language)
  const bare = hotel({ variables: undefined })
  const sent = (starter, sample, property = bare) =>
    simulate(starter.journey, property, sample, NOW).items.flatMap((it) => it.message ?? [])

  test.each(all)('$id passes the checker for a property with no variables', (starter) => {
    expect(checkJourney(journeySchema.parse(starter.journey), bare)).toEqual({
      errors: [],
      warnings: [],
    })
  })

  test.each(['es', 'en'])('read well for a guest in %s with no name', (spoken) => {
    const guest = { ...ana, firstName: null, language: spoken }
    const messages = all.map((starter) => sent(starter, { guest }))
    expect(messages.map((each) => each.length)).toEqual([1, 1, 3, 1])
    for (const { subject, text } of messages.flat()) {
      expect(text).toMatch(spoken === 'es' ? /^Hola:\n/ : /^Hello,\n/)
      expect(`${subject}\n${text}`).not.toMatch(/[{}*[\]]|, ?[?:]| {2}|\n{3}/)
    }
  })

  test('link to the survey where the property has one', () => {
    const property = hotel({ variables: { surveyUrl: 'https://marazul.example/survey' } })
    expect(sent(all[3], {}, property)[0].html).toContain('href="https://marazul.example/survey"')
  })

  test('confirm only confirmed reservations', () => {
    const { trigger } = simulate(
      all[0].journey,
      bare,
      { reservation: { status: 'tentative' } },
      NOW,
    )
    expect(trigger).toMatchObject({ outcome: 'filtered', field: 'reservation.status' })
  })
})
