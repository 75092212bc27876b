import { type Extension, PGlite, type PGliteOptions } from '@electric-sql/pglite'
import { toError } from '../../core/errors.ts'

// How PGlite's main loop ends after an ordinary SQL error.
const SQL_ERROR_STATUS = 100
// Errors go to the caller. The log is kept only to say why the database stopped.
const SETTINGS = ['timezone=UTC', 'log_min_messages=fatal', 'max_wal_size=64MB']

// A timer can fire only between queries, so it never ends a slow one. All that it could do is end
// an idle session (idle_in_transaction_session_timeout), and here that session is the database.
const withoutTimers: Extension = {
  name: 'without-timers',
  setup: async (_, options) => ({
    emscriptenOpts: {
      ...options,
      instantiateWasm: (imports: { env: object }, done: unknown) => {
        Object.assign(imports.env, { _setitimer_js: () => 0 })
        return options.instantiateWasm(imports, done)
      },
    },
  }),
}

/** `onCrash` must end the thread: it is called from a loop that would otherwise carry on. */
export async function startPostgres(
  options: PGliteOptions,
  settings: string[],
  onCrash: (reason: string) => never,
): Promise<PGlite> {
  let lastWords: string | undefined
  const crash = (error: unknown): never => onCrash(lastWords ?? toError(error).message)
  const pglite = await PGlite.create({
    ...options,
    extensions: { withoutTimers },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...[...SETTINGS, ...settings].flatMap((setting) => ['-c', setting]),
    ],
    onStderr: (line) => {
      lastWords ??= /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1]
      return false
    },
  }).catch(crash)
  // PGlite swallows whatever its loop throws, and would go on using a PostgreSQL that has died.
  const step = pglite.Module._PostgresMainLoopOnce
  pglite.Module._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if ((error as { status?: number }).status === SQL_ERROR_STATUS) throw error
      crash(error)
    }
  }
  return pglite
}
