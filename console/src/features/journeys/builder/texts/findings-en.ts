/** One for each code that a journey's check can give, and for each slip in a template. */
export const findingsEn = {
  no_steps: 'The journey has no steps. Add a message with the +.',
  missing_event: 'Choose an event.',
  unknown_field: 'There is no field “{{name}}”.',
  missing_value: 'Give the condition on “{{name}}” a value.',
  wrong_value: 'The condition on “{{name}}” needs {{expected}}.',
  empty_text: 'There is text still to write.',
  invalid_template: 'The text cannot be read. Check the braces around its variables ({{detail}}).',
  missing_endif:
    'An {% if … %} has lost its {% endif %}. Write it where the optional words end, or undo your change.',
  missing_if:
    'An {% endif %} or {% else %} has lost its {% if … %}. Delete it too, or undo your change.',
  missing_braces: 'Some braces are opened and not closed. Complete them, or undo your change.',
  unknown_variable: 'There is no variable “{{name}}”.',
  missing_property_variable: 'This hotel has no variable “{{name}}”. Add it to the hotel.',
  invalid_link:
    'A link leads nowhere ({{link}}). Write a whole address, starting with https://. If the hotel system sends it, name its host after the variable: | link: "checkin.example.com"',
  invalid_recipient: 'Give one email address, or a hotel variable that holds one.',
  repeated_language: 'There are two translations into {{language}}. Remove one.',
  wait_needs_either: 'Choose either a length of time or a day of the stay.',
  no_branches: 'Add paths: it needs at least {{least}}.',
  empty_condition: 'A path has no condition. Add one.',
  split_total: 'The shares add up to {{total}}%. Make them add up to 100%.',
  no_channel: 'There is no channel for {{type}}. Add one, or choose one that exists.',
  lateness_too_short: 'Every message is a moment late. Allow at least a minute.',
  window_on_booking:
    'A guest who really books again within {{span}} gets nothing. Choose “Once per reservation”.',
  window_shorter_than_stay:
    'A check-in reported again after {{span}} welcomes the guest twice. Cover your longest stay.',
  entity_resync:
    'If this stay is sent again under a new reservation number, the guest gets everything twice. “Once per guest” avoids it.',
  journey_scope_to_guests:
    'Only one guest in {{span}} gets these messages. This rule is for notices to staff.',
  overlapping_journey:
    'This hotel already has “{{name}}”, which sends a like message at the same moment. Guests would get both. Edit that journey, or archive it first.',
  typed_placeholder:
    'Guests would read “{{text}}” as it is. Delete it, and choose the detail under “Variable”.',
  no_duplicate_rule:
    'If the hotel system reports it twice, the guest gets everything twice. Choose a duplicate rule.',
  unconfirmed_bookings:
    'Unconfirmed reservations are enrolled too. Add a condition on the reservation status.',
  similar_event: '“{{name}}” only happens if your system sends it under that very name.',
  similar_variable: 'This hotel has no variable “{{name}}”, so the text does without it.',
  no_unsubscribe: 'This marketing message gives the guest no way to unsubscribe.',
  always_exits: 'The journey starts with a cancellation and also ends on one, so it sends nothing.',
  no_mail_server: 'There is no mail server yet, so this will fail. Add one as a channel.',
  no_messages: 'The journey sends nothing.',
  trailing_wait: 'Nothing follows this wait.',
  wait_in_quiet_hours: '{{time}} is within quiet hours, so the message will go at {{to}}.',
  wait_already_past: 'That moment has usually passed when the guest gets here.',
  missing_translation: 'Other messages are translated into {{language}}, and this one is not.',
}
