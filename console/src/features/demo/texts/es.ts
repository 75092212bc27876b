import type { en } from './en.ts'

export const es: typeof en = {
  shop: {
    title: 'Tienda',
    about:
      'Una tienda envía sus pedidos con transportistas que funcionan en este equipo. Elige qué sale mal, resuélvelo y comprueba qué hizo de verdad el transportista.',
    place: 'Hacer este pedido',
    placeMany: 'Hacer 20 pedidos',
  },
  scenario: {
    replyLost: {
      title: 'Se pierde la respuesta',
      what: 'El transportista envía, pero no se le puede consultar. Busca el pedido en su registro y confírmalo.',
    },
    requestLost: {
      title: 'Se pierde la petición',
      what: 'Parece lo mismo, pero en el registro no hay nada. Indica que no ocurrió.',
    },
    recoverable: {
      title: 'Una respuesta recuperable',
      what: 'A este transportista se le puede consultar. Recupera la respuesta: no puede duplicar el envío.',
    },
    replayed: {
      title: 'Una duda que se resuelve sola',
      what: 'El mensajero respeta las claves, así que Certeza repite la misma petición sin ayuda de nadie.',
    },
    rejected: {
      title: 'El transportista lo rechaza',
      what: 'Al código postal le falta un dígito. No se envió nada: corrígelo y continúa.',
    },
    review: {
      title: 'Un pedido grande',
      what: 'Espera en la bandeja, el tiempo que haga falta, hasta que alguien decida.',
    },
    failedChild: {
      title: 'Falla la factura',
      what: 'El pedido ya salió cuando falla su ejecución hija. Volver a ejecutar no lo envía otra vez.',
    },
    rush: {
      title: 'Una avalancha',
      what: 'La impresora de etiquetas atiende a dos a la vez. Mira cómo avanzan los pedidos en su fila.',
    },
  },
  mail: {
    title: 'Buzón',
    about:
      'Todo lo que envían los hoteles llega a un servidor de correo de este equipo y no sale de él.',
    subject: 'Asunto',
    from: 'De',
    to: 'Para',
    received: 'Recibido',
    message: 'El mensaje',
    hotel: 'Hotel',
    book: 'Un huésped reserva',
    checkIn: 'Un huésped llega',
    enrolled: 'El huésped está inscrito y su correo va en camino.',
    notEnrolled:
      'No se inscribió a nadie. Los resultados del recorrido de ese hotel dicen por qué.',
    none: 'Aún no hay correo',
    noneNext: 'Elige un hotel arriba y haz que un huésped reserve o llegue.',
  },
  files: {
    title: 'Archivos de muestra',
    about:
      'Descarga uno y suéltalo en un expediente o en la lista de documentos. Todos son ficticios.',
    download: 'Descargar',
  },
  file: {
    photo: {
      title: 'La foto de una identificación',
      what: 'Falta en el expediente de Elena, loan-1003.',
    },
    statement: {
      title: 'Un estado de cuenta',
      what: 'El que se le pidió a Elena. Con su identificación, completa el expediente.',
    },
    bill: {
      title: 'Un recibo de luz reciente',
      what: 'El de Andrés es muy antiguo. Solicita otro en su expediente, loan-1002, y sube este.',
    },
    scan: {
      title: 'Tres documentos en un escaneo',
      what: 'Todo lo de Rafael, para un expediente nuevo. Su saldo es bajo, así que decides tú.',
    },
    invoice: {
      title: 'Una factura',
      what: 'Un PDF con texto, para soltarlo en Documentos. Elige antes el flujo de lectura «invoices».',
    },
  },
  books: {
    title: 'Registro de los transportistas',
    about: 'Lo que hicieron de verdad. Certeza no lo ve; una persona llamaría para preguntar.',
    totals: 'Envíos: {{shipments}} · Duplicados: {{duplicates}}',
    search: 'Número de pedido',
    shipment: 'Envío',
    order: 'Pedido',
    carrier: 'Transportista',
    made: 'Creado',
    remark: 'Observación',
    lookup: 'Express',
    phone: 'Freight',
    replyLost: 'Respuesta perdida',
    duplicate: 'Duplicado',
    none: 'No se creó ningún envío',
    noneNext: 'Si este pedido está en duda, ya tienes la prueba de que no ocurrió.',
  },
}
