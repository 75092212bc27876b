import type { en } from './en.ts'

export const es: typeof en = {
  "title": "Fuentes",
  "about": "Deja que tu sistema hotelero avise de cada reserva, llegada y salida en el momento.",
  "new": "Conectar un sistema hotelero",
  "name": "Nombre",
  "system": "Sistema hotelero",
  "other": "Otro sistema",
  "heard": "Última llamada",
  "never": "Aún ninguna",
  "all": "Todas las fuentes",
  "edit": "Editar",
  "editTitle": "Editar la fuente",
  "save": "Guardar la fuente",
  "saved": "Fuente guardada.",
  "taken": "Ya hay una fuente con este nombre",
  "empty": {
    "title": "No hay ningún sistema hotelero conectado",
    "next": "Importa primero un archivo con tus reservas actuales. Después conecta tu sistema para mantenerlas al día."
  },
  "url": {
    "label": "Dirección para los webhooks",
    "copy": "Copiar la dirección",
    "apaleo": "En Apaleo, suscribe esta dirección al tema Reservation. Guárdala como una contraseña.",
    "other": "Da esta dirección a tu sistema hotelero para sus webhooks de reservas. Guárdala como una contraseña."
  },
  "rotate": {
    "do": "Cambiar la dirección",
    "means": "Esta dirección deja de funcionar al instante. Da la nueva a tu sistema hotelero enseguida.",
    "done": "Dirección cambiada."
  },
  "remove": {
    "do": "Eliminar",
    "title": "Eliminar la fuente",
    "means": "Su dirección deja de funcionar y sus entregas se borran. Las reservas y los huéspedes se conservan."
  },
  "hotels": {
    "title": "Hoteles",
    "about": "El código que tiene cada uno en tu sistema hotelero. Deja en blanco los que no estén en él.",
    "fallback": "Si una reserva no indica el hotel",
    "none": "No cargarla"
  },
  "repeated": "Está también en otra casilla",
  "request": {
    "show": "Mostrar u ocultar",
    "title": "Consulta de la reserva",
    "url": "Dirección de una reserva",
    "about": "Escribe {id} donde va su número. Déjala vacía si el webhook trae la reserva entera.",
    "auth": "Identificarse con",
    "header": "Nombre de la cabecera",
    "tokenUrl": "Dirección de los tokens",
    "clientId": "ID de cliente",
    "user": "Usuario",
    "secret": "Secreto",
    "kept": "Guardado. Escribe para cambiarlo"
  },
  "apaleo": {
    "title": "Acceso a Apaleo",
    "about": "De una aplicación personalizada (simple client) de Apaleo que pueda leer reservas."
  },
  "paths": "Dónde está cada valor, con nombres unidos por puntos, como guest.email. Los verás en la documentación de tu sistema.",
  "webhook": {
    "title": "En el webhook",
    "reservationId": "Número de reserva",
    "property": "Código del hotel",
    "id": "Id del propio webhook",
    "type": "Tipo de cambio",
    "items": "Lista, si trae varios"
  },
  "auth": {
    "none": "Nada",
    "bearer": "Un token Bearer",
    "header": "Una clave en una cabecera",
    "basic": "Usuario y contraseña",
    "oauth": "Credenciales de cliente OAuth"
  },
  "fields": {
    "title": "En la reserva",
    "bookedAt": "Momento de la reserva",
    "modifiedAt": "Momento del último cambio",
    "order": "Fechas como 03/04/2027",
    "noOrder": "No se usan"
  },
  "statuses": {
    "title": "Estados",
    "about": "Se entienden las palabras habituales en español e inglés. Añade las de tu sistema, separadas por comas."
  },
  "deliveries": {
    "title": "Entregas recientes",
    "about": "Lo que ha enviado tu sistema hotelero en las dos últimas semanas.",
    "reservation": "Reserva",
    "type": "Aviso",
    "outcome": "Resultado",
    "detail": "Detalle",
    "received": "Recibida",
    "copies": "Llegó {{count}} veces",
    "enrolled_one": "{{count}} recorrido iniciado",
    "enrolled_other": "{{count}} recorridos iniciados",
    "refetch": "Volver a consultar las fallidas",
    "refetched": "Se están consultando.",
    "empty": "Aún no ha llegado nada",
    "next": "Da la dirección de arriba a tu sistema hotelero y haz una reserva de prueba."
  },
  "status": {
    "pending": "En curso",
    "created": "Nueva",
    "updated": "Con cambios",
    "unchanged": "Sin cambios",
    "ignored": "Ignorada",
    "failed": "Fallida"
  },
  "event": {
    "created": "Reserva nueva",
    "updated": "Modificación",
    "cancelled": "Cancelación",
    "checked_in": "Llegada",
    "checked_out": "Salida"
  },
  "reason": {
    "other_topic": "No trata de una reserva",
    "no_reservation": "No trae número de reserva",
    "unknown_property": "Ningún hotel tiene el código {{code}}. Edita la fuente para añadirlo",
    "unreachable": "El sistema hotelero no respondió",
    "credentials_refused": "El sistema hotelero rechazó las credenciales",
    "address_refused": "La dirección no es pública",
    "not_found": "El sistema hotelero no tiene esa reserva",
    "bad_reply": "La respuesta del sistema hotelero no es una reserva",
    "internal": "No se pudo registrar. La causa está en Ejecuciones"
  }
}
