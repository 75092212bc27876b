export const ROLES = ['viewer', 'ingest', 'operator', 'admin'] as const
export type Role = (typeof ROLES)[number]

export const ADMINS: readonly Role[] = ['admin']
export const OPERATORS: readonly Role[] = ['operator', ...ADMINS]
/** Who may list and look. An `ingest` key lives in another system, so it is not among them. */
export const READERS: readonly Role[] = ['viewer', ...OPERATORS]
/** Who may start work. */
export const SENDERS: readonly Role[] = ['ingest', ...OPERATORS]
/** Who may read the status of one thing by its id. */
export const EVERYONE: readonly Role[] = ROLES

export interface Caller {
  /** The key's name: the author of what it does. */
  name: string
  role: Role
  /** Null for the installation's admin, who reaches every tenant. */
  tenant: string | null
}
