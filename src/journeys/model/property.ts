import { isSupportedCountry } from 'libphonenumber-js'
import { z } from 'zod'
import { isTimeZone } from '../../core/time-zone.ts'
import {
  boundedRecord,
  isEmailAddress,
  LIMITS,
  label,
  language,
  localTime,
  NOT_AN_ADDRESS,
  slug,
  text,
} from './values.ts'

/** Reads `hola@marazul.example` or `Hotel Mar Azul <hola@marazul.example>`. */
export function parseMailbox(value: string): { name?: string; address: string } {
  const [, name, address] = /^([^<>\p{Cc}]*)<([^<>]+)>$/u.exec(value) ?? []
  if (address === undefined) return { address: value }
  const unquoted = name?.trim().replace(/^"(.*)"$/, '$1')
  return unquoted ? { name: unquoted, address } : { address }
}

const mailbox = text(400)
  .trim()
  .refine((value) => isEmailAddress(parseMailbox(value).address), NOT_AN_ADDRESS)

const appliesTo = z
  .enum(['all', 'marketing'])
  .optional()
  .meta({ description: 'Which messages to guests the rule covers. Default: all.' })

const quietHoursSchema = z
  .strictObject({ from: localTime, to: localTime, appliesTo })
  .refine(({ from, to }) => from !== to, { path: ['to'], error: 'Give a time other than "from"' })
  .meta({ id: 'QuietHours', description: 'A message due in these local hours waits until "to".' })

const frequencyCapSchema = z
  .strictObject({
    messages: z.int().min(1).max(1000),
    hours: z.number().positive().max(8760),
    appliesTo,
  })
  .meta({
    id: 'FrequencyCap',
    description: 'The most messages that one guest gets from the property in any such period.',
  })

const variableName = z
  .string()
  .regex(/^\p{L}[\p{L}\d_]{0,63}$/u, 'Give a name of letters and digits, such as "spaUrl"')

export const propertySchema = z
  .strictObject({
    name: label,
    timeZone: text(64).refine(isTimeZone, 'Give a time zone such as "Europe/Madrid"'),
    language,
    from: mailbox,
    replyTo: mailbox.optional(),
    country: z
      .string()
      .toUpperCase()
      .refine((code): boolean => isSupportedCountry(code), 'Give a country code such as "ES"')
      .optional()
      .meta({ description: 'Where phone numbers with no international prefix belong.' }),
    variables: boundedRecord(variableName, text(LIMITS.url), LIMITS.variables)
      .optional()
      .meta({ description: 'Read in templates as {{ property.variables.spaUrl }}.' }),
    channel: slug.optional().meta({ description: 'Its mail server, if not the default one.' }),
    quietHours: quietHoursSchema.optional(),
    frequencyCap: frequencyCapSchema.optional(),
  })
  .meta({ id: 'PropertySettings', description: 'A hotel. Each journey belongs to one.' })

export type Property = z.infer<typeof propertySchema>
export type QuietHours = z.infer<typeof quietHoursSchema>
