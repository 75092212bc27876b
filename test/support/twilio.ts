// Sources: twilio.com/docs/messaging/api/message-resource, /docs/usage/security and /docs/errors.
import { createHmac, randomBytes } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { listen } from './listen.ts'

const hex = () => randomBytes(16).toString('hex')

export function twilioSignature(authToken, url, fields) {
  const signed = Object.keys(fields)
    .sort()
    .map((name) => name + fields[name])
  return createHmac('sha1', authToken)
    .update(url + signed.join(''))
    .digest('base64')
}

/**
 * A stand-in for Twilio's Messages API, closed after the test. Like Twilio it knows no keys: each
 * request that it takes adds to `messages`, as the form's fields with a `sid`.
 *
 * `fault(fields)`, which can also be set later, says what befalls a request:
 *
 *   429                  not processed
 *   500                  the message is made, and the answer is an error
 *   { code: 21610 }      a 400 with this error code
 *   'drop'               the line drops, and no message is made
 *   'accept and drop'    the message is made, and the line drops
 *
 * `callBack(message, status)` posts the signed status callback and gives the response. Its third
 * argument can change the `authToken`, or the `fetch` that posts it.
 */
export async function twilioStandIn({ fault } = {}) {
  const [accountSid, authToken] = [`AC${hex()}`, hex()]
  const login = `Basic ${Buffer.from(`${accountSid}:${authToken}`).toString('base64')}`

  const baseUrl = await listen(async (request, response) => {
    const fields = Object.fromEntries(new URLSearchParams(await text(request)))
    const answer = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const refuse = (status, code, message) =>
      answer(status, {
        code,
        message,
        more_info: `https://www.twilio.com/docs/errors/${code}`,
        status,
      })
    if (request.headers.authorization !== login) return refuse(401, 20003, 'Authenticate')
    if (`${request.method} ${request.url}` === `GET /2010-04-01/Accounts/${accountSid}.json`) {
      return answer(200, { sid: accountSid, status: 'active' })
    }
    if (
      `${request.method} ${request.url}` !== `POST /2010-04-01/Accounts/${accountSid}/Messages.json`
    ) {
      return refuse(404, 20404, 'Not found')
    }
    const now = stand.fault?.(fields)
    const code = now?.code ?? mistakeIn(fields)
    if (now === 429) return refuse(429, 20429, 'Too many requests')
    if (code) return refuse(400, code, `No message can be sent to ${fields.To}`)
    if (now === 'drop') return response.destroy()
    const sid = `SM${hex()}`
    stand.messages.push({ sid, ...fields })
    if (now === 'accept and drop') return response.destroy()
    if (now === 500) return refuse(500, 20500, 'Internal server error')
    const status = fields.MessagingServiceSid ? 'accepted' : 'queued'
    answer(201, { sid, status, account_sid: accountSid, to: fields.To, body: fields.Body })
  })

  const stand = {
    account: { accountSid, authToken, baseUrl },
    fault,
    messages: [],
    callBack(message, status = 'delivered', options = {}) {
      const { sid, To, From = '', StatusCallback: url } = message
      const fields = { AccountSid: accountSid, MessageSid: sid, MessageStatus: status, To, From }
      const signature = twilioSignature(options.authToken ?? authToken, url, fields)
      const init = {
        method: 'POST',
        headers: { 'x-twilio-signature': signature },
        body: new URLSearchParams(fields),
      }
      return (options.fetch ?? fetch)(new Request(url, init))
    },
  }
  return stand
}

function mistakeIn({ To = '', From, MessagingServiceSid, Body, ContentSid, ContentVariables }) {
  if (!/^(whatsapp:)?\+\d{8,15}$/.test(To)) return 21211
  if (!From && !MessagingServiceSid) return 21603
  if (From && From.startsWith('whatsapp:') !== To.startsWith('whatsapp:')) return 21910
  if (!Body && !ContentSid) return 21602
  if (Body?.length > 1600) return 21617
  if (ContentVariables && !ContentVariables.startsWith('{')) return 21656
}
