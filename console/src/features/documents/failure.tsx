import type { ReactNode } from 'react'
import { Notice } from '../../ui/index.ts'
import type { Failure } from './data.ts'
import { t } from './texts/index.ts'

/** Its cause in the reader's language, above the server's own words. */
export function FailureNotice({ failure }: { failure: Failure }): ReactNode {
  return (
    <Notice tone="bad" title={t(`failure.${failure.code}.title`)} detail={failure.message}>
      {t(`failure.${failure.code}.next`)}
    </Notice>
  )
}
