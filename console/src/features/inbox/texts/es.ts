import type { en } from './en.ts'

export const es: typeof en = {
  title: 'Bandeja',
  about:
    'Tareas que una ejecución encarga a una persona. En cuanto se decide, la ejecución continúa.',
  byStatus: 'Tareas por estado',
  tab: { open: 'Abiertas', decided: 'Decididas', withdrawn: 'Retiradas', expired: 'Vencidas' },
  status: { open: 'Abierta', decided: 'Decidida', withdrawn: 'Retirada', expired: 'Vencida' },
  task: 'Tarea',
  choices: 'Opciones',
  asked: 'Solicitada',
  expires: 'Vence',
  decision: 'Decisión',
  by: 'Por',
  note: 'Nota',
  date: 'Fecha',
  run: 'Ejecución',
  step: 'Paso',
  payload: 'Qué revisar',
  noPayload: 'Esta tarea no incluye detalles. Puede haber más en su ejecución.',
  yourDecision: 'Tu decisión',
  final: 'Queda registrada a tu nombre y no se puede cambiar.',
  record: 'Registrar la decisión',
  recorded: 'Decisión registrada',
  next: 'Abrir la siguiente tarea',
  wasExpired: 'Nadie decidió a tiempo.',
  wasWithdrawn: 'Se retiró antes de que alguien decidiera.',
  overtaken: {
    title: 'Esto ha cambiado',
    next: 'La tarea se cerró mientras la tenías abierta, así que tu elección no se registró.',
  },
  choice: {
    approve: 'Aprobar',
    reject: 'Rechazar',
    accept: 'Aceptar',
    decline: 'Declinar',
    withdraw: 'Retirar',
    cancel: 'Cancelar',
    yes: 'Sí',
    no: 'No',
  },
  empty: {
    open: {
      title: 'No tienes nada pendiente',
      next: 'Cuando una ejecución necesite que alguien decida, su tarea aparecerá aquí.',
    },
    decided: {
      title: 'Aún no hay decisiones',
      next: 'Decide una tarea abierta y quedará aquí, con su autor y su fecha.',
    },
    withdrawn: {
      title: 'No hay tareas retiradas',
      next: 'Una tarea se retira cuando su ejecución ya no necesita la respuesta.',
    },
    expired: {
      title: 'No hay tareas vencidas',
      next: 'Una tarea vence cuando nadie decide antes de su plazo.',
    },
  },
}
