import { NativeSelect } from '@mantine/core'
import type { ReactNode } from 'react'
import { useGet } from '../../../../ui/index.ts'
import type { MessageStep } from '../../model/types.ts'
import { t } from '../texts/index.ts'
import { Findings } from './parts.tsx'

const TYPES = { email: 'smtp', sms: 'twilio', whatsapp: 'twilio', webhook: 'webhook' }

/** It asks only where there is something to choose. */
export function ChannelField(props: {
  step: MessageStep
  onChange: (channel: string | undefined) => void
}): ReactNode {
  const { id, type, channel } = props.step
  const all = useGet('/channels', { query: { limit: 100 } }, { pollMs: 60_000 }).data?.items ?? []
  const options = all
    .filter((each) => each.type === TYPES[type])
    .map((each) => ({ value: each.id, label: each.name || each.id }))
  if (channel && !options.some(({ value }) => value === channel)) {
    options.push({ value: channel, label: channel })
  }
  return (
    <>
      {options.length > 0 && (
        <NativeSelect
          label={t('message.channel')}
          data={[{ value: '', label: t('message.usualChannel') }, ...options]}
          value={channel ?? ''}
          onChange={({ target }) => props.onChange(target.value || undefined)}
        />
      )}
      <Findings stepId={id} field="channel" errors="all" />
    </>
  )
}
