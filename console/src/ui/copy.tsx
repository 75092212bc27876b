import { ActionIcon, Tooltip } from '@mantine/core'
import { useClipboard } from '@mantine/hooks'
import { IconCheck, IconCopy } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { TextLink } from './link.tsx'
import type { Place } from './location.ts'
import { t } from './texts/index.ts'
import classes from './ui.module.css'

/** Ids begin with their time, so it is the end that tells them apart. */
export const shortId = (id: string): string => (id.length > 16 ? `…${id.slice(-8)}` : id)

export function CopyButton({ value, label }: { value: string; label?: string }): ReactNode {
  const { copy, copied, error } = useClipboard()
  const words = error ? t('copyFailed') : copied ? t('copied') : (label ?? t('copy'))
  const Sign = copied ? IconCheck : IconCopy
  return (
    <Tooltip label={words}>
      <ActionIcon
        variant="subtle"
        color="gray"
        c="dimmed"
        size={24}
        aria-label={words}
        onClick={() => copy(value)}
      >
        <Sign size={14} aria-hidden />
      </ActionIcon>
    </Tooltip>
  )
}

/** An id, key or reference that can be copied whole. With `to`, it is also a link. */
export function CopyableId(props: { id: string; short?: boolean; to?: Place }): ReactNode {
  const { id, short, to } = props
  const text = <code title={id}>{short ? shortId(id) : id}</code>
  return (
    <span className={classes.id}>
      {to ? <TextLink to={to}>{text}</TextLink> : text}
      <CopyButton value={id} />
    </span>
  )
}
