import type { en } from './en.ts'

export const es: typeof en = {
  close: 'Cerrar',
  goBack: 'Volver',
  loading: 'Cargando',
  yes: 'Sí',
  no: 'No',
  copy: 'Copiar',
  copied: 'Copiado',
  copyFailed: 'El navegador no lo permitió. Selecciona el texto para copiarlo.',
  firstPage: 'Primera página',
  previousPage: 'Anterior',
  nextPage: 'Siguiente',
  checkValue: 'Revisa este valor.',
  needsRole: 'Tu clave no permite hacer esto. Se necesita el rol «{{role}}».',
  role: { viewer: 'Lectura', ingest: 'Ingesta', operator: 'Operación', admin: 'Administración' },
  status: {
    queued: 'En cola',
    running: 'En curso',
    waiting: 'En espera',
    paused: 'En pausa',
    completed: 'Completada',
    failed: 'Fallida',
    cancelled: 'Cancelada',
  },
  certainty: {
    not_started: 'No iniciado',
    unknown: 'Desconocido',
    confirmed: 'Confirmado',
    partial: 'Parcial',
  },
  certaintyMeans: {
    not_started: 'Hay evidencia de que no ocurrió.',
    unknown: 'Puede haber ocurrido o no.',
    confirmed: 'Ocurrió y no se repetirá.',
    partial: 'Hay efectos confirmados; otros no lo están, o la ejecución no llegó al final.',
  },
  value: {
    none: 'Sin valor',
    empty: 'Vacío',
    more: 'Mostrar {{count}} más',
    all: 'Mostrar todo',
    copy: 'Copiar como JSON',
  },
  secret: {
    once: 'Copia este valor ahora y guárdalo en un lugar seguro. No se volverá a mostrar.',
    saved: 'Ya lo guardé',
  },
  form: {
    add: 'Agregar',
    addField: 'Agregar un campo',
    addItem: 'Agregar un elemento',
    addNamed: 'Agregar «{{name}}»',
    remove: 'Quitar «{{name}}»',
    fieldName: 'Nombre del campo',
    fieldKind: 'Tipo',
    variant: 'Tipo de «{{name}}»',
    taken: 'Ya hay un campo con este nombre.',
    noValue: 'Sin valor',
    kind: {
      string: 'Texto',
      number: 'Número',
      boolean: 'Sí o no',
      object: 'Grupo de campos',
      array: 'Lista',
    },
  },
  problem: {
    unreachable: {
      title: 'El servidor no respondió',
      next: 'Revisa tu conexión. Puedes enviar lo mismo otra vez sin riesgo: no se hará dos veces.',
    },
    no_cookie: {
      title: 'El navegador no guardó la sesión',
      next: 'Permite las cookies de este sitio y vuelve a iniciar sesión.',
    },
    invalid: {
      title: 'Hay datos que no son válidos',
      next: 'No se cambió nada. Corrígelos y vuelve a enviarlos.',
    },
    unauthorized: { title: 'Tu sesión terminó', next: 'Vuelve a iniciar sesión para continuar.' },
    forbidden: {
      title: 'Tu clave no permite esto',
      next: 'Pide a un administrador una clave con el rol y la organización adecuados.',
    },
    not_found: {
      title: 'No se encontró',
      next: 'Puede que se haya eliminado o que sea de otra organización.',
    },
    conflict: {
      title: 'Esto ha cambiado',
      next: 'No es posible en el estado actual, así que no se hizo nada. La página muestra lo más reciente.',
    },
    too_large: { title: 'Es demasiado grande', next: 'No se cambió nada. Envía algo más pequeño.' },
    too_many: {
      title: 'Hay demasiadas solicitudes',
      next: 'Espera un momento y vuelve a enviarlo.',
    },
    unsupported_type: {
      title: 'No se admite este tipo de archivo',
      next: 'No se cambió nada. Elige otro archivo.',
    },
    unavailable: {
      title: 'El servidor no puede acceder a sus datos',
      next: 'Espera un momento. Si continúa, avisa a quien administra Certeza.',
    },
    internal: {
      title: 'Algo salió mal',
      next: 'Si se repite, avisa a quien administra Certeza: el registro del servidor tiene los detalles.',
    },
  },
}
