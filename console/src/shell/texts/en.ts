export const en = {
  skip: 'Skip to content',
  menu: 'Menu',
  views: 'Views',
  language: 'Language',
  signOut: 'Sign out',
  pending_one: 'pending',
  pending_other: 'pending',
  theme: { title: 'Theme', auto: 'As the system', light: 'Light', dark: 'Dark' },
  group: { demo: 'Demo', guests: 'Guests', documents: 'Documents' },
  settings: { title: 'Settings' },
  tenant: {
    change: 'Change tenant',
    name: 'Tenant',
    help: 'Search, or type a new name. A tenant exists from its first use.',
    open: 'Open “{{name}}”',
    more: 'And {{count}} more. Type to narrow the list.',
  },
  signIn: {
    title: 'Sign in to Certeza',
    key: 'Key',
    show: 'Show or hide the key',
    submit: 'Sign in',
    help: 'No key? Ask an admin for one, or open the link that “certeza serve” prints when it starts.',
    wrongKey: 'This key is unknown or has been revoked.',
    spentLink:
      'This link has been used or has expired. Sign in with a key, or start the server again for a new link.',
  },
  ingest: {
    title: 'This key is for a program',
    next: 'A key with the role “Ingest” sends work to Certeza, and cannot look around. Ask an admin for a key of your own.',
    other: 'Use another key',
  },
  connection: {
    lost: 'The connection to the server is lost',
    next: 'What you see may be out of date. It will update by itself when the server answers.',
    waiting: 'Waiting for the server',
  },
  notFound: {
    title: 'There is no such page',
    next: 'Check the address, or start from the overview.',
    home: 'Go to the overview',
  },
  notAllowed: {
    title: 'Your key cannot open this page',
    next: 'Ask an admin for a key with the role “{{role}}”.',
  },
  crashed: {
    title: 'This page could not be shown',
    next: 'Your data is not affected. If it happens again, report the message below.',
    reload: 'Reload the page',
  },
}
