import type { en } from './en.ts'

export const es: typeof en = {
  title: 'Resumen',
  period: { label: 'Periodo', '1h': 'Última hora', '24h': '24 horas', '7d': '7 días' },
  first: {
    title: 'Esta organización aún no tiene ejecuciones',
    next: 'Inicia una desde Ejecuciones o desde tu propio código y la verás aquí. Un programa necesita una clave, que se crea en Configuración.',
    hotels: 'Para escribir a los huéspedes no hace falta programar.',
    toHotels: 'Empieza por tu hotel',
  },
  attention: 'Qué requiere atención',
  oldestDoubt: 'Duda más antigua: {{age}}',
  calm: {
    title: 'Ahora nada requiere atención',
    next: 'Las dudas, las tareas y las ejecuciones en pausa aparecerán aquí.',
  },
  concern: {
    doubts: {
      title_one: '{{count}} efecto está en duda',
      title_other: '{{count}} efectos están en duda',
      next: 'Certeza no puede averiguarlo por su cuenta. Consulta al receptor e indica qué ocurrió.',
    },
    duplicates: {
      title_one: 'Se detectó {{count}} duplicado en este periodo',
      title_other: 'Se detectaron {{count}} duplicados en este periodo',
      next: 'El receptor hizo algo más de una vez. Anula allí la repetición.',
    },
    noWorker: {
      title_one: '{{count}} ejecución no tiene worker',
      title_other: '{{count}} ejecuciones no tienen worker',
      next: 'Inicia un worker que tenga el mismo flujo y la misma versión.',
    },
    paused: {
      title_one: '{{count}} ejecución está en pausa',
      title_other: '{{count}} ejecuciones están en pausa',
      next: 'Revisa el motivo antes de reanudar o cancelar.',
    },
    tasks: {
      title_one: '{{count}} tarea espera una decisión',
      title_other: '{{count}} tareas esperan una decisión',
      next: 'Decide en la bandeja.',
    },
    checking: {
      title_one: '{{count}} resultado pendiente de confirmación',
      title_other: '{{count}} resultados pendientes de confirmación',
      next: 'Certeza lo está comprobando con el receptor. Por ahora no hay que hacer nada.',
    },
  },
  now: {
    running: 'En curso ahora',
    waiting: 'En espera',
    backlog: 'Listas para empezar',
    scheduled: 'Programadas',
  },
  chartOf: 'Gráfico de evolución: {{title}}',
  series: {
    started: 'Iniciadas',
    completed: 'Completadas',
    failed: 'Fallidas',
    cancelled: 'Canceladas',
    backlog: 'Listas para empezar',
    now: 'Ahora',
  },
  throughput: { title: 'Actividad', about: 'Ejecuciones, en intervalos de {{span}}' },
  failures: {
    title: 'Fallos',
    share: 'Falló el {{share}} de las ejecuciones terminadas',
    none: 'Ninguna ejecución falló en este periodo',
  },
  backlog: {
    title: 'Trabajo acumulado',
    none: 'Ninguna ejecución espera un worker',
    oldest: 'La más antigua lleva {{age}} esperando un worker',
  },
  effects: {
    title: 'Ejecuciones cerradas y efectos confirmados',
    about:
      'Que una ejecución termine no prueba que su efecto ocurrió; por eso se cuentan por separado.',
    name: 'Efecto',
    pair: 'Totales',
    closed_one: '{{count}} cerrada',
    closed_other: '{{count}} cerradas',
    confirmed_one: '{{count}} confirmado',
    confirmed_other: '{{count}} confirmados',
    unresolved: 'Sin resolver',
    oldest: 'el más antiguo: {{age}}',
    duplicates: 'Duplicados',
    possible_one: 'y {{count}} posible',
    possible_other: 'y {{count}} posibles',
    timeToResolve: 'Tiempo de resolución',
    median: 'mediana {{time}}',
    p95: 'p95 {{time}}',
    empty: {
      title: 'No hay efectos en este periodo',
      next: 'Un efecto es una operación en otro sistema, como un cobro o un envío. Prueba con un periodo más largo.',
    },
  },
}
