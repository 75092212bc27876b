import type { findingsEn } from './findings-en.ts'

export const findingsEs: typeof findingsEn = {
  no_steps: 'El recorrido no tiene pasos. Añade un mensaje con el +.',
  missing_event: 'Elige un evento.',
  unknown_field: 'No existe el dato «{{name}}».',
  missing_value: 'Falta el valor de la condición sobre «{{name}}».',
  wrong_value: 'La condición sobre «{{name}}» necesita {{expected}}.',
  empty_text: 'Falta texto por escribir.',
  invalid_template: 'No se entiende el texto. Revisa las llaves de sus variables ({{detail}}).',
  missing_endif:
    'A un {% if … %} le falta su {% endif %}. Escríbelo donde acaba el texto opcional, o deshaz el cambio.',
  missing_if:
    'Sobra un {% endif %} o un {% else %}, que ha perdido su {% if … %}. Bórralo también, o deshaz el cambio.',
  missing_braces: 'Hay unas llaves que se abren y no se cierran. Complétalas, o deshaz el cambio.',
  unknown_variable: 'No existe la variable «{{name}}».',
  missing_property_variable: 'Este hotel no tiene la variable «{{name}}». Añádela en el hotel.',
  invalid_link:
    'Un enlace no lleva a ningún sitio ({{link}}). Escribe la dirección completa, empezando por https://. Si la envía el sistema del hotel, indica su dominio tras la variable: | link: "checkin.example.com"',
  invalid_recipient:
    'Escribe una sola dirección de correo, o una variable del hotel que la contenga.',
  repeated_language: 'Hay dos traducciones al mismo idioma ({{language}}). Quita una.',
  wait_needs_either: 'Elige un tiempo o un día de la estancia, pero no ambos.',
  no_branches: 'Añade caminos: necesita al menos {{least}}.',
  empty_condition: 'Un camino no tiene condición. Añade una.',
  split_total: 'Los porcentajes suman {{total}} %. Deben sumar 100 %.',
  no_channel: 'No hay un canal de {{type}}. Añade uno o elige uno que exista.',
  lateness_too_short: 'Todo mensaje sale con algo de retraso. Permite al menos un minuto.',
  window_on_booking:
    'Un huésped que vuelva a reservar en {{span}} no recibirá nada. Elige «Una vez por reserva».',
  window_shorter_than_stay:
    'Si el check-in se reenvía tras {{span}}, el huésped recibe dos bienvenidas. Cubre tu estancia más larga.',
  entity_resync:
    'Si la estancia se reenvía con otro número de reserva, el huésped lo recibe todo dos veces. «Una vez por huésped» lo evita.',
  journey_scope_to_guests:
    'Solo un huésped en {{span}} recibirá estos mensajes. Esta regla es para avisos al personal.',
  overlapping_journey:
    'Este hotel ya tiene «{{name}}», que envía un mensaje parecido en el mismo momento. Los huéspedes recibirían los dos. Edita ese recorrido, o archívalo antes.',
  typed_placeholder:
    'Los huéspedes leerían «{{text}}» tal cual. Bórralo y elige el dato en «Variable».',
  no_duplicate_rule:
    'Si el sistema del hotel avisa dos veces, el huésped lo recibe todo dos veces. Elige una regla de duplicados.',
  unconfirmed_bookings:
    'También se inscriben las reservas sin confirmar. Añade una condición sobre el estado de la reserva.',
  similar_event: '«{{name}}» solo ocurre si tu sistema lo envía con ese nombre exacto.',
  similar_variable: 'Este hotel no tiene la variable «{{name}}», así que el texto sale sin ella.',
  no_unsubscribe: 'Este mensaje comercial no permite al huésped darse de baja.',
  always_exits:
    'El recorrido empieza con una cancelación y también termina con ella, así que no envía nada.',
  no_mail_server: 'Aún no hay servidor de correo, así que fallará. Añade uno como canal.',
  no_messages: 'El recorrido no envía nada.',
  trailing_wait: 'No hay nada después de esta espera.',
  wait_in_quiet_hours:
    'A las {{time}} son horas de silencio, así que el mensaje saldrá a las {{to}}.',
  wait_already_past: 'Ese momento suele haber pasado cuando el huésped llega aquí.',
  missing_translation: 'A este mensaje le falta una traducción que otros sí tienen: {{language}}.',
}
