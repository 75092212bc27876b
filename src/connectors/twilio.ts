import { checkFunction, checkOptions } from '../core/options.ts'
import { type Effect, type EffectContext, effect } from '../engine/effects/definition.ts'
import { usualMeaning } from './http-status.ts'
import { errorFor, type Reply, readReply } from './reply.ts'
import {
  type ConnectorOptions,
  checkConnector,
  type FromInput,
  prepare,
  valueFor,
} from './request.ts'
import type { SentTwilioMessage } from './twilio-callback.ts'
import {
  checkAccount,
  type TwilioAccount,
  type TwilioMessage,
  toRequest,
} from './twilio-request.ts'

export interface TwilioEffectOptions<Input> extends ConnectorOptions {
  /** A function can give each tenant its own. */
  account: TwilioAccount | FromInput<Input, TwilioAccount>
  /** Default: the input. */
  message?: FromInput<Input, TwilioMessage>
}

const ACCOUNT_FIELDS = ['accountSid', 'authToken', 'statusCallback', 'baseUrl', 'guard'] as const

/**
 * Declares an effect that creates one SMS or WhatsApp message. It has no contract: Twilio takes no
 * key, and cannot be searched by one. Only its status callback can settle a doubt.
 */
export function twilioEffect<Input = TwilioMessage>(
  options: TwilioEffectOptions<Input>,
): Effect<Input, SentTwilioMessage> {
  const of = checkConnector('twilioEffect', options, ['account', 'message'])
  const { account, message = (input) => input as TwilioMessage, ...rest } = options
  const checked = (given: TwilioAccount): TwilioAccount => {
    checkAccount(of('account'), given)
    checkOptions(of('account'), given, ACCOUNT_FIELDS)
    return given
  }
  if (typeof account !== 'function') checked(account)
  checkFunction(of('message'), message)

  return effect({
    ...rest,
    async send(input, context) {
      const built = await prepare(async () => ({
        account: checked(await valueFor(account, input, context)),
        message: await valueFor(message, input, context),
      }))
      return sendTwilio(built.account, built.message, context)
    },
  })
}

/** The one write of an effect's `send`. What it throws says what the failure proves. */
export async function sendTwilio(
  account: TwilioAccount,
  message: TwilioMessage,
  { key, fetch }: Pick<EffectContext, 'key' | 'fetch'>,
): Promise<SentTwilioMessage> {
  const { url, ...init } = await prepare(async () => toRequest(account, message, key))
  const reply = await readReply(await (account.guard?.confine(fetch) ?? fetch)(url, init))
  const { sid, status } = reply.body ?? {}
  if (reply.status < 300 && typeof sid === 'string') return { id: sid, status: String(status) }
  throw twilioError(reply)
}

/** Twilio's own words repeat the phone number, so only its code is kept. */
function twilioError(reply: Reply): Error {
  const code = Number.isInteger(reply.body?.code) ? String(reply.body.code) : undefined
  const why = code ? `: see https://www.twilio.com/docs/errors/${code}` : ' with no message id'
  // Wrong credentials say nothing against this message, and can be put right.
  const meaning = reply.status === 401 ? 'not_started' : usualMeaning(reply)
  const message = `Twilio answered ${reply.status}${why}`
  const error = errorFor(meaning === 'confirmed' ? 'unknown' : meaning, message, reply)
  return Object.assign(error, { code })
}
