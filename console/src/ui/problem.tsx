import { Box, Skeleton, Stack } from '@mantine/core'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Problem, type ProblemCode } from '../api/problem.ts'
import { language } from '../i18n/language.ts'
import { oneOf } from './location.ts'
import { Notice, toast } from './notice.tsx'
import { t } from './texts/index.ts'

/** Which text explains each code. The type check asks for one when the server gains a code. */
const TEXTS = {
  unreachable: 'unreachable',
  no_cookie: 'no_cookie',
  malformed: 'invalid',
  invalid: 'invalid',
  unauthorized: 'unauthorized',
  forbidden: 'forbidden',
  not_found: 'not_found',
  conflict: 'conflict',
  too_large: 'too_large',
  too_many: 'too_many',
  unsupported_type: 'unsupported_type',
  unavailable: 'unavailable',
  method_not_allowed: 'internal',
  key_reused: 'internal',
  internal: 'internal',
} as const satisfies Record<ProblemCode, string>

const codeOf = (error: Error): (typeof TEXTS)[ProblemCode] =>
  (error instanceof Problem && TEXTS[error.code]) || 'internal'

export function problemText(error: Error): { title: string; next: string } {
  const code = codeOf(error)
  return { title: t(`problem.${code}.title`), next: t(`problem.${code}.next`) }
}

export function toastProblem(error: Error): void {
  const { title, next } = problemText(error)
  toast(`${title}. ${next}`, 'bad')
}

/** The faults of a field that have a text of their own. */
export const FAULTS = [
  'too_small',
  'too_big',
  'invalid_type',
  'invalid_format',
  'invalid_value',
] as const

/** For a field's `error`: set if the server refused that field, named by its dotted path. */
export function fieldError(error: Error | null | undefined, field: string): string | undefined {
  const found = error instanceof Problem && error.errors.find((each) => each.field === field)
  if (!found) return undefined
  if (language() === 'en') return found.message
  return t(`fault.${oneOf(FAULTS, found.code) ?? 'other'}`)
}

/** What happened and what to do, in the reader's language, above the server's own words. */
export function ProblemNotice({ error }: { error: Error | null | undefined }): ReactNode {
  if (!error) return null
  const { title, next } = problemText(error)
  return (
    <Notice
      tone={codeOf(error) === 'conflict' ? 'warn' : 'bad'}
      title={title}
      role="alert"
      detail={error.message}
    >
      {next}
    </Notice>
  )
}

export function Loading(): ReactNode {
  return (
    <Stack gap="sm" p="md" role="status" aria-busy aria-label={t('loading')}>
      {['45%', '80%', '65%'].map((width) => (
        <Skeleton key={width} h={14} w={width} />
      ))}
    </Stack>
  )
}

/** Draws a read's data once it has come. What was read stays up through a passing fault. */
export function Loaded<Value>(props: {
  query: UseQueryResult<Value>
  children: (value: Value) => ReactNode
}): ReactNode {
  const { data, error } = props.query
  const refused = error instanceof Problem && error.refused
  if (data !== undefined && !refused) return props.children(data)
  if (!error) return <Loading />
  return (
    <Box p="md">
      <ProblemNotice error={error} />
    </Box>
  )
}
