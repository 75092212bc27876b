import type { en } from './en.ts'

export const es: typeof en = {
  "title": "Importaciones",
  "about": "Carga las reservas desde un archivo exportado de tu sistema hotelero. Envíalo cuantas veces quieras: solo cuenta lo que ha cambiado.",
  "past": "Importaciones anteriores",
  "file": "Archivo",
  "unnamed": "Archivo de reservas",
  "rows": "Filas",
  "by": "Autor",
  "when": "Cuándo",
  "line": "Línea",
  "column": "Columna",
  "guest": "Huésped",
  "quoted": "«{{text}}»",
  "hotelCount_one": "{{count}} hotel",
  "hotelCount_other": "{{count}} hoteles",
  "sent_one": "{{count}} fila · {{by}} · {{at}}",
  "sent_other": "{{count}} filas · {{by}} · {{at}}",
  "progress_one": "{{done}} de {{count}} fila leída",
  "progress_other": "{{done}} de {{count}} filas leídas",
  "mayLeave": "Puedes salir de esta página. La importación continúa.",
  "silent": "Este archivo no inicia recorridos en {{hotels}}.",
  "skipRows": "No cargar estas filas",
  "remembered": "Tus respuestas se guardan para el próximo archivo.",
  "statusWords": "¿Qué significan estos estados?",
  "empty": {
    "title": "Aún no hay importaciones",
    "next": "Exporta tus reservas en CSV y suelta el archivo aquí arriba."
  },
  "noHotels": {
    "title": "Las reservas pertenecen a un hotel, y aún no hay ninguno",
    "next": "Crea tu primer hotel"
  },
  "drop": {
    "title": "Suelta aquí un archivo CSV",
    "reading": "Leyendo el archivo…",
    "next": "Verás cómo se lee antes de que se cargue o se envíe nada.",
    "choose": "Elegir un archivo",
    "refused": "Este archivo no se puede importar"
  },
  "refusal": {
    "spreadsheet": "Es una hoja de cálculo o un archivo comprimido. En Excel, elige Guardar como y «CSV UTF-8», y envía ese archivo.",
    "not_csv": "No es un archivo CSV. Exporta las reservas en CSV.",
    "no_rows": "No tiene filas. Necesita una con los nombres de las columnas y otra por cada reserva.",
    "line_too_long": "Una de sus líneas es demasiado larga. Comprueba que sea un archivo CSV.",
    "too_many_columns": "Tiene más de 500 columnas. Borra las que no hagan falta."
  },
  "status": {
    "draft": "Por revisar",
    "loading": "Cargando",
    "completed": "Cargada",
    "partial": "Cargada, con errores",
    "failed": "Fallida",
    "cancelled": "Cancelada",
    "expired": "Caducada"
  },
  "count": {
    "created": "Nuevas",
    "updated": "Con cambios",
    "unchanged": "Sin cambios",
    "failed": "Sin cargar",
    "enrolled": "Recorridos iniciados"
  },
  "ended": {
    "discarded": "El archivo se descartó. No se cargó nada.",
    "cancelled": "La importación se detuvo. Las filas ya leídas siguen cargadas.",
    "expired": "Nadie la inició en un día, así que el archivo se borró. Envíalo de nuevo.",
    "failed": "La importación no pudo terminar. Envía el archivo de nuevo: ninguna fila se carga dos veces.",
    "why": "Ver la causa"
  },
  "cancel": {
    "draft": {
      "do": "Descartar el archivo",
      "means": "El archivo se borra y no se carga nada."
    },
    "loading": {
      "do": "Detener la importación",
      "means": "Las filas ya leídas siguen cargadas y sus recorridos continúan."
    }
  },
  "hotel": {
    "title": "¿De qué hotel es?",
    "choose": "Elige un hotel",
    "words": "¿Qué hoteles son estos?"
  },
  "dates": {
    "title": "¿Cómo están escritas las fechas?",
    "either": "Todas las fechas de tu archivo se pueden leer de dos maneras.",
    "mixed": "Tu archivo tiene fechas en los dos órdenes, y las que son como 03/04 podrían leerse mal. Lo más seguro es exportarlo de nuevo. Si eliges un orden, las filas que no encajen no se cargan.",
    "dmy": "Primero el día",
    "mdy": "Primero el mes",
    "is": "{{text}} es el {{date}}",
    "isNot": "{{text}}, en la línea {{line}}, no se carga"
  },
  "mapping": {
    "title": "Columnas",
    "about": "Comprueba qué columna de tu archivo contiene cada dato. Lo que elijas se guarda para el próximo.",
    "none": "No está en el archivo",
    "needed": "Elige su columna",
    "more": "Mostrar más campos",
    "noAddress": "Sin una columna de correo o de teléfono, no se podrá enviar nada a estos huéspedes.",
    "noStatus": "Sin una columna de estado, toda reserva nueva cuenta como confirmada."
  },
  "first": {
    "title": "Las primeras filas",
    "about": "Tal como se cargarían.",
    "waits": "Aparecerán aquí cuando respondas a las preguntas de arriba."
  },
  "need": {
    "before": "Antes de importar, elige {{list}}.",
    "column": "la columna de «{{field}}»",
    "hotel": "el hotel",
    "dates": "cómo están escritas las fechas"
  },
  "send": {
    "title": "¿Deben recibir mensajes los huéspedes?",
    "no": "Solo cargar las reservas",
    "noMeans": "No se inicia ningún recorrido. Es lo mejor para el primer archivo de un hotel.",
    "some": "Enviar, salvo en los hoteles nuevos",
    "someMeans": "Es el primer archivo de {{hotels}}.",
    "yes": "Cargar y enviar mensajes",
    "yesMeans": "Las reservas nuevas, los cambios, las llegadas y las salidas inician tus recorridos publicados.",
    "first": "Es el primer archivo de {{hotels}}: cada estancia futura cuenta como una reserva nueva y puede confirmarse otra vez.",
    "after": "Las filas con errores se enumeran y el resto se carga. Después se borra el archivo.",
    "start_one": "Importar {{count}} fila",
    "start_other": "Importar {{count}} filas"
  },
  "bad": {
    "title": "Filas sin cargar",
    "next": "Corrígelas en tu archivo y envíalo entero de nuevo. Nadie recibe un mensaje dos veces.",
    "cause": "Causa",
    "download": "Descargar la lista"
  },
  "field": {
    "reservationId": "Número de reserva",
    "arrival": "Llegada",
    "departure": "Salida",
    "status": "Estado",
    "property": "Hotel",
    "name": "Nombre completo",
    "firstName": "Nombre",
    "lastName": "Apellidos",
    "secondLastName": "Segundo apellido",
    "email": "Correo",
    "phone": "Teléfono",
    "language": "Idioma",
    "marketing": "Acepta publicidad",
    "guestId": "Código de huésped",
    "room": "Habitación",
    "roomType": "Tipo de habitación",
    "source": "Canal de reserva",
    "adults": "Adultos",
    "children": "Niños",
    "total": "Importe",
    "currency": "Moneda"
  },
  "stay": {
    "confirmed": "Confirmada",
    "pending": "Sin confirmar",
    "checked_in": "En el hotel",
    "checked_out": "Finalizada",
    "cancelled": "Cancelada",
    "no_show": "No se presentó"
  },
  "cause": {
    "missing_value": "Está vacío",
    "unknown_property": "No se reconoce el hotel",
    "unknown_status": "No se reconoce el estado",
    "invalid_date": "No es una fecha",
    "ambiguous_date": "No se distingue el día del mes",
    "departure_before_arrival": "Es anterior a la llegada",
    "stay_too_long": "La estancia duraría un año o más",
    "invalid_email": "No es una dirección de correo",
    "invalid_number": "No es un número",
    "invalid_value": "El valor no es válido",
    "damaged_number": "El número está recortado",
    "unreadable_text": "Hay caracteres ilegibles",
    "unclosed_quote": "Hay unas comillas sin cerrar",
    "too_many_cells": "La fila tiene demasiadas celdas",
    "too_few_cells": "La fila termina antes de tiempo",
    "repeated_reservation": "La reserva está repetida"
  }
}
