import type { en } from './en.ts'

export const es: typeof en = {
  skip: 'Saltar al contenido',
  menu: 'Menú',
  views: 'Vistas',
  language: 'Idioma',
  signOut: 'Cerrar sesión',
  pending_one: 'pendiente',
  pending_other: 'pendientes',
  theme: { title: 'Tema', auto: 'Como el sistema', light: 'Claro', dark: 'Oscuro' },
  group: { demo: 'Demostración', guests: 'Huéspedes', documents: 'Documentos' },
  settings: { title: 'Configuración' },
  tenant: {
    change: 'Cambiar de organización',
    name: 'Organización',
    help: 'Busca o escribe un nombre nuevo. Una organización existe desde su primer uso.',
    open: 'Abrir «{{name}}»',
    more: 'Y {{count}} más. Escribe para acotar la lista.',
  },
  signIn: {
    title: 'Inicia sesión en Certeza',
    key: 'Clave',
    show: 'Mostrar u ocultar la clave',
    submit: 'Iniciar sesión',
    help: '¿No tienes clave? Pídela a un administrador o abre el enlace que muestra «certeza serve» al arrancar.',
    wrongKey: 'Esta clave no existe o fue revocada.',
    spentLink:
      'Este enlace ya se usó o venció. Inicia sesión con una clave, o reinicia el servidor para obtener otro enlace.',
  },
  ingest: {
    title: 'Esta clave es para un programa',
    next: 'Una clave con el rol «Ingesta» envía trabajo a Certeza, pero no permite consultarlo. Pide a un administrador una clave propia.',
    other: 'Usar otra clave',
  },
  connection: {
    lost: 'Se perdió la conexión con el servidor',
    next: 'Lo que ves puede no estar al día. Se actualizará solo cuando el servidor responda.',
    waiting: 'Esperando al servidor',
  },
  notFound: {
    title: 'Esta página no existe',
    next: 'Revisa la dirección o empieza por el resumen.',
    home: 'Ir al resumen',
  },
  notAllowed: {
    title: 'Tu clave no permite abrir esta página',
    next: 'Pide a un administrador una clave con el rol «{{role}}».',
  },
  crashed: {
    title: 'No se pudo mostrar esta página',
    next: 'Tus datos no se ven afectados. Si se repite, comunica el siguiente mensaje.',
    reload: 'Recargar la página',
  },
}
