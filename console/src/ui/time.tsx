import { type ReactNode, useSyncExternalStore } from 'react'
import { formatDate, formatRelative, type Moment } from '../i18n/format.ts'

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000)
  return () => clearInterval(timer)
}

/** The time, to the second, for what counts up or down. */
export const useNow = (): number =>
  useSyncExternalStore(everySecond, () => Math.floor(Date.now() / 1000) * 1000)

export function Time({ at, children }: { at: Moment; children?: ReactNode }): ReactNode {
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatDate(at, { dateStyle: 'full', timeStyle: 'long' })}
      style={{ whiteSpace: 'nowrap' }}
    >
      {children ?? formatDate(at)}
    </time>
  )
}

/** "5 min ago", kept current, with the exact time on hover. */
export function RelativeTime({ at }: { at: Moment }): ReactNode {
  return <Time at={at}>{useSyncExternalStore(everySecond, () => formatRelative(at))}</Time>
}
