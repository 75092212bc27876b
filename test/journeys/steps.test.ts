import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import { expect, it } from 'vitest'
import { times } from '../support/engine.ts'
import { listen } from '../support/listen.ts'
import { twilioStandIn } from '../support/twilio.ts'
import { checkIn, email, journey, until, wait, withClock } from './support.ts'

withClock('a step', (open) => {
  it('that waits for a date follows it, later and earlier', async () => {
    const { engine, publish, send, smtp } = await open()
    await publish(journey([until('w', 'departure', -1, '10:00'), email('a')]))
    await send(checkIn('ana'), checkIn('eva'))
    await engine.settle()
    const leaving = (name, departure) =>
      checkIn(name, { type: 'reservation.updated', reservation: { departure } })
    await send(leaving('ana', '2027-03-29'), leaving('eva', '2027-03-03'))
    const mailedBy = async (time) => {
      await engine.skip(new Date(time))
      return smtp.mails.map(({ to }) => to.slice(0, 3))
    }
    expect(await mailedBy('2027-03-02T09:01Z')).toEqual(['eva'])
    expect(await mailedBy('2027-03-28T07:55Z')).toEqual(['eva'])
    expect(await mailedBy('2027-03-28T08:01Z')).toEqual(['eva', 'ana'])
  })

  it('that waits for an event takes its own stay’s, early or not, and else times out', async () => {
    const { engine, publish, send, subjects } = await open()
    const filter = [{ field: 'event.data.score', op: 'gte', value: 9 }]
    const answer = { id: 'e', type: 'waitForEvent', event: 'rated', filter, timeout: '2d' }
    await publish(
      journey([
        wait('w', '1h'),
        { ...answer, onEvent: [email('thanks')], onTimeout: [email('remind')] },
        email('bye'),
      ]),
    )
    const rated = (name, score, more = {}) =>
      checkIn(name, { type: 'rated', data: { score }, ...more })
    await send(checkIn('ana'), checkIn('eva'), checkIn('leo'), rated('ana', 9))
    await engine.skip('1d')
    await send(
      rated('eva', 10),
      rated('leo', 3),
      rated('leo', 10, { reservation: { id: 'another' } }),
    )
    await engine.settle()
    const mailed = () => ['ana', 'eva', 'leo'].map((name) => subjects(name).join())
    expect(mailed()).toEqual(['thanks,bye', 'thanks,bye', ''])
    await engine.skip('2d')
    expect(mailed()).toEqual(['thanks,bye', 'thanks,bye', 'remind,bye'])
  })

  it('that forks goes by current data, or by one draw, and rejoins', async () => {
    const { engine, publish, send, smtp, subjects, counts } = await open()
    const when = [{ field: 'guest.attributes.tier', op: 'eq', value: 'gold' }]
    const half = (id) => ({ percent: 50, steps: [email(id), wait(`after-${id}`, '1h')] })
    await publish(
      journey([
        wait('w', '1h'),
        {
          id: 'tier',
          type: 'branch',
          branches: [{ when, steps: [email('gold')] }],
          otherwise: [{ id: 'ab', type: 'split', branches: [half('a'), half('b')] }],
        },
        email('bye'),
      ]),
    )
    await send(checkIn(), ...times(30, (at) => checkIn(`g${at}`)))
    await send(checkIn('ana', { type: 'guest.updated', guest: { attributes: { tier: 'Gold' } } }))
    await engine.skip('3h')
    expect(subjects()).toEqual(['gold', 'bye'])
    expect(new Set(times(30, (at) => subjects(`g${at}`).join()))).toEqual(
      new Set(['a,bye', 'b,bye']),
    )
    expect((await counts('ab')).paths[0]).toBe(
      smtp.mails.filter(({ subject }) => subject === 'a').length,
    )
  })

  it('that is retried is checked again, and waits out a pause', async () => {
    const { api, engine, smtp, publish, send, subjects, counts } = await open()
    smtp.fault = () => 451
    await publish(journey([email('a', { purpose: 'marketing' })]))
    await send(checkIn('ana'), checkIn('eva'))
    await engine.skip('2m')
    await api.ok('PUT', '/guests/ana/consent', { marketing: false })
    await api.ok('POST', '/journeys/welcome/pause')
    await engine.settle()
    smtp.fault = undefined
    await engine.skip('10m')
    expect(smtp.mails).toEqual([])
    await api.ok('POST', '/journeys/welcome/resume')
    await engine.skip('10m')
    expect([subjects('ana'), subjects('eva')]).toEqual([[], ['a']])
    expect(await counts('a')).toMatchObject({ sent: 1, reasons: { no_marketing_consent: 1 } })
  })

  it('in doubt is sent once more only on a person’s word, and its count follows', async () => {
    const { api, engine, smtp, publish, send, subjects, counts, enrollments } = await open()
    smtp.fault = ({ attempt }) => attempt === 1 && 'accept and drop'
    await publish(journey([email('a')]))
    await send(checkIn('ana'), checkIn('eva'), checkIn('leo'))
    await engine.skip('3d')
    const [leo, eva, ana] = (await enrollments()).map(({ steps }) => steps[0].effect)
    await api.ok('POST', `/effects/${ana}/authorize-new`, { note: 'She asked for it' })
    await api.ok('POST', `/effects/${eva}/declare-not-started`, { note: 'Not in the log' })
    await api.ok('POST', `/effects/${leo}/abandon`, { note: 'No log' })
    await engine.skip('1m')
    expect(['ana', 'eva', 'leo'].map((name) => subjects(name).length)).toEqual([2, 2, 1])
    expect(await counts('a')).toMatchObject({ entered: 3, sent: 2, abandoned: 1, inDoubt: 0 })
  })

  it('goes out by Twilio, whose signed callback settles a doubt', async () => {
    const { api, engine, publish, send, steps, enrollments } = await open({
      property: { country: 'ES' },
    })
    const twilio = await twilioStandIn({ fault: ({ Body }) => Body && 'accept and drop' })
    await api.ok('PUT', '/channels/phone', {
      type: 'twilio',
      from: '+34910000000',
      ...twilio.account,
    })
    await publish(
      journey([
        { id: 's', type: 'sms', body: 'Hola {{ guest.firstName }}' },
        { id: 'w', type: 'whatsapp', template: 'HX1', variables: { 1: '{{ guest.firstName }}' } },
      ]),
    )
    await send(checkIn('ana', { guest: { firstName: 'Ana', phone: '600 111 222' } }))
    await engine.skip('1d')
    expect(twilio.messages).toMatchObject([
      { To: '+34600111222', Body: 'Hola Ana' },
      { To: 'whatsapp:+34600111222', ContentSid: 'HX1', ContentVariables: '{"1":"Ana"}' },
    ])
    expect(
      (await twilio.callBack(twilio.messages[0], 'delivered', { authToken: 'wrong' })).status,
    ).toBe(403)
    expect(await steps()).toEqual(['s in_doubt', 'w sent'])
    for (const status of ['delivered', 'sent']) await twilio.callBack(twilio.messages[0], status)
    expect((await enrollments())[0].steps[0]).toMatchObject({
      status: 'sent',
      delivery: 'delivered',
    })
  })

  it('posts a signed webhook, and repeats it only where the receiver honours the id', async () => {
    const { api, engine, publish, send, steps } = await open()
    const { secret } = await api.ok('PUT', '/channels/hooks', { type: 'webhook' })
    const got = []
    const url = await listen(async (request, response) => {
      const body = new Webhook(secret).verify(await text(request), request.headers)
      const isFirst = !got.some(({ path }) => path === request.url)
      got.push({ path: request.url, id: request.headers['webhook-id'], body })
      return isFirst ? response.destroy() : response.end()
    })
    const hook = (id, idempotent) => ({
      id,
      type: 'webhook',
      url: `${url}/${id}`,
      idempotent,
      body: { who: '{{ guest.id }}' },
    })
    await publish(journey([hook('plain', false), hook('keyed', true)]))
    await send(checkIn())
    await engine.skip('1h')
    expect(got).toMatchObject([
      { path: '/plain', body: { who: 'ana' } },
      { path: '/keyed' },
      { id: got[1].id },
    ])
    expect(await steps()).toEqual(['plain in_doubt', 'keyed sent'])
  })
})
