import type { ResolveHook } from 'node:module'

/** Asked for from here, `certeza` is the package that this file belongs to. */
export const resolve: ResolveHook = (specifier, context, next) =>
  next(
    specifier,
    /^certeza(\/|$)/.test(specifier) ? { ...context, parentURL: import.meta.url } : context,
  )
