import type { Columns } from './columns.ts'
import type { RowError } from './schemas.ts'

export type Cause = Pick<RowError, 'line' | 'code' | 'field' | 'firstLine'>

export const LANGUAGES = ['en', 'es'] as const

const MESSAGES: Record<(typeof LANGUAGES)[number], Record<Cause['code'], string>> = {
  en: {
    missing_value: 'The cell is empty, and it is needed.',
    unknown_property: 'No property has this name or id. Create it, or say which one it is.',
    unknown_status: 'The status is not recognised. Say what it means.',
    invalid_date: 'This is not a date, in the order of the rest of the file.',
    ambiguous_date: 'The day cannot be told from the month. Give the date order.',
    departure_before_arrival: 'The departure is before the arrival.',
    stay_too_long: 'The stay would last a year or more. Check the dates.',
    invalid_email: 'This is not an e-mail address, or there are several.',
    invalid_number: 'This is not a number.',
    invalid_value: 'The value is too long, or is not of the kind that the field takes.',
    damaged_number: 'The spreadsheet cut this number short, as in 3.4E+10. Format it as text.',
    unreadable_text: 'Some characters cannot be read. Save the file as "CSV UTF-8".',
    unclosed_quote: 'A quotation mark opens here and is not closed.',
    too_many_cells: 'The row has more cells than the header. A value may need quotation marks.',
    too_few_cells: 'The row ends too soon.',
    repeated_reservation: 'This reservation is also on line {line}, which was loaded.',
  },
  es: {
    missing_value: 'La celda está vacía y es necesaria.',
    unknown_property: 'Ningún hotel tiene este nombre. Créalo o indica cuál es.',
    unknown_status: 'No se reconoce el estado. Indica qué significa.',
    invalid_date: 'No es una fecha, en el orden del resto del archivo.',
    ambiguous_date: 'No se distingue el día del mes. Indica el orden de las fechas.',
    departure_before_arrival: 'La salida es anterior a la llegada.',
    stay_too_long: 'La estancia duraría un año o más. Revisa las fechas.',
    invalid_email: 'No es una dirección de correo, o hay más de una.',
    invalid_number: 'No es un número.',
    invalid_value: 'El valor es demasiado largo o no es del tipo que admite el campo.',
    damaged_number:
      'La hoja de cálculo ha recortado el número, como en 3,4E+10. Dale formato de texto.',
    unreadable_text: 'Hay caracteres ilegibles. Guarda el archivo como «CSV UTF-8».',
    unclosed_quote: 'Aquí se abren unas comillas que no se cierran.',
    too_many_cells:
      'La fila tiene más celdas que la cabecera. Puede que a un valor le falten comillas.',
    too_few_cells: 'La fila termina antes de tiempo.',
    repeated_reservation: 'Esta reserva está también en la línea {line}, que sí se ha cargado.',
  },
}

export const HEADINGS = {
  en: ['Line', 'Column', 'Code', 'Cause'],
  es: ['Línea', 'Columna', 'Código', 'Causa'],
}

export function explain(cause: Cause, columns: Columns, language: 'en' | 'es' = 'en'): RowError {
  const message = MESSAGES[language][cause.code].replace('{line}', String(cause.firstLine))
  return { ...cause, column: (cause.field && columns[cause.field]) ?? null, message }
}
