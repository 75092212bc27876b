import { z } from 'zod'

const ERRORS = {
  no_steps: 'The journey has no steps. Add a message.',
  missing_event: 'No event is chosen. Choose one.',
  unknown_field: 'There is no field "{name}".',
  missing_value: 'The condition on "{name}" has no value. Give one.',
  wrong_value: 'The condition on "{name}" needs one {expected}.',
  empty_text: 'This text is empty. Write it, or remove the translation or step.',
  invalid_template: 'The text cannot be used: {detail}.',
  unknown_variable: 'There is no variable "{name}".',
  missing_property_variable: 'The property has no variable "{name}". Add it to the property.',
  invalid_link:
    'A link leads nowhere ({link}). Start it with https:// and a host, or a property variable. If the hotel system sends it whole, name its host with | link: "checkin.example.com".',
  invalid_recipient: 'Give one e-mail address, or a property variable that holds one.',
  repeated_language: 'There are two translations for "{language}". Remove one.',
  wait_needs_one: 'Give the wait either a duration or a date, and not both.',
  no_branches: 'Add at least {least} branch(es).',
  empty_condition: 'This branch has no condition. Add one.',
  split_total: 'The shares add up to {total}%. Make them add up to 100%.',
  no_channel: 'There is no {type} channel to send this with. Add one, or choose one that exists.',
  lateness_too_short: 'Every message is a moment late. Allow at least one minute.',
} as const

const WARNINGS = {
  window_on_booking:
    "A guest's second real booking within {hours} hours gets nothing. Count by reservation instead.",
  window_shorter_than_stay:
    'A check-in sent again after {hours} hours welcomes the guest twice. Cover your longest stay.',
  entity_resync:
    'A stay that the hotel system sends again under a new reservation id is enrolled twice.',
  journey_scope_to_guests:
    'Only one guest in {hours} hours gets these messages. This rule suits notices to staff.',
  overlapping_journey:
    'The journey "{name}" sends a like message on the same event, so guests would get both. Edit that one, or archive it.',
  typed_placeholder: '"{text}" is sent as it is written. Put a variable in its place.',
  no_duplicate_rule: 'The same fact sent again under a new id enrolls again. Add a duplicate rule.',
  unconfirmed_bookings: 'Unconfirmed bookings are enrolled too. Filter on the status.',
  similar_event: 'The event "{name}" only comes if your system sends it under that very name.',
  similar_variable: 'The property has no variable "{name}", so the text does without it.',
  no_unsubscribe: 'This marketing message gives the guest no way to unsubscribe.',
  always_exits: 'The journey starts with a cancellation and also ends on one, so it sends nothing.',
  no_mail_server: 'There is no mail server yet, so this will fail. Add one as a channel.',
  no_messages: 'The journey sends nothing.',
  trailing_wait: 'Nothing follows this wait.',
  wait_in_quiet_hours: 'At {time} it is quiet hours, so the message will go at {to}.',
  wait_already_past: 'This time has usually passed when the guest gets here.',
  missing_translation: 'Other messages have a "{language}" translation, and this one has none.',
} as const

const MESSAGES = { ...ERRORS, ...WARNINGS }

export type FindingCode = keyof typeof MESSAGES

const findingSchema = z
  .object({
    code: z.enum(Object.keys(MESSAGES) as [FindingCode, ...FindingCode[]]),
    stepId: z.string().optional().meta({ description: 'Absent for the trigger or the journey.' }),
    field: z.string().meta({ description: 'Within the step or journey: translations.en.body.' }),
    params: z.record(z.string(), z.union([z.string(), z.number()])),
    message: z.string().meta({ description: 'In English. Translate from "code" and "params".' }),
  })
  .meta({ id: 'JourneyFinding', description: 'Something to correct or consider in a journey.' })

export const checkSchema = z
  .object({ errors: z.array(findingSchema), warnings: z.array(findingSchema) })
  .meta({ id: 'JourneyCheck', description: 'Errors stop publishing. Warnings do not.' })

export type Finding = z.infer<typeof findingSchema>
export type Check = z.infer<typeof checkSchema>

export const isError = ({ code }: Finding): boolean => code in ERRORS

export function finding(
  code: FindingCode,
  field: string,
  given: Record<string, string | number | undefined> = {},
): Finding {
  const params: Finding['params'] = {}
  for (const [key, value] of Object.entries(given)) if (value !== undefined) params[key] = value
  const message = MESSAGES[code].replace(/\{(\w+)\}/g, (_, key) => String(params[key]))
  const hint = params.suggestion ? ` Did you mean "${params.suggestion}"?` : ''
  return { code, field, params, message: message + hint }
}
