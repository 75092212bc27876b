import type { en } from './en.ts'

export const es: typeof en = {
  title: 'Capacidad',
  about:
    'Proveedores que admiten un trabajo limitado a la vez, y la fila de cada uno. Todas las organizaciones los comparten: si falta una posición, es de otra organización.',
  state: { held: 'Detenida', full: 'Llena', free: 'Con espacio' },
  rate: 'Como máximo {{count}} cada {{span}}',
  inUse_one: '{{inUse}} de {{count}} cupo en uso',
  inUse_other: '{{inUse}} de {{count}} cupos en uso',
  noSlots: 'Sin límite de trabajos simultáneos',
  waiting: '{{count}} en la fila',
  noLine: 'Sin fila',
  held: 'El proveedor avisó que no tenía espacio. La fila vuelve a avanzar {{when}} y nadie pierde su posición.',
  lineOf: 'La fila de {{name}}',
  position: 'Posición',
  step: 'Paso',
  run: 'Ejecución',
  onlyOthers: 'Esta organización no tiene trabajo en esta parte de la fila.',
  empty: {
    title: 'Aún no se ha usado ninguna capacidad',
    next: 'Asigna una capacidad a un paso o a un efecto para respetar los límites de un proveedor. Aparecerá aquí con su primer uso.',
  },
}
