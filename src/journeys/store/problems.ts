import { z } from 'zod'
import { check } from '../../server/http/input.ts'
import { Problem } from '../../server/http/problem.ts'
import { slug } from '../model/index.ts'

const Path = z.object({ id: slug })

export const checkNewId = (id: string): string => check('The path', 'invalid', Path, { id }).id

export function noSuch(what: string, id: string): Problem {
  return new Problem('not_found', `This tenant has no ${what} "${id}".`)
}

/** For a field of a request's body that names something which is not there. */
export function unknownIn(field: string, what: string, id: string): Problem {
  const message = `There is no ${what} "${id}". Create it first, or correct the id.`
  return new Problem('invalid', message, [{ field, message, code: `unknown_${what}` }])
}
