import { NativeSelect } from '@mantine/core'
import { IconMail } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  ActionButton,
  Allowed,
  Card,
  EmptyState,
  PagedTable,
  PageHeader,
  RelativeTime,
  toast,
  useFilters,
  useGet,
  usePaged,
} from '../../ui/index.ts'
import { t } from './texts/index.ts'

export default function MailboxView(): ReactNode {
  const mails = usePaged('/demo/mail', {}, { pollMs: 2000 })
  const actions = (
    <Allowed needs="operator">
      <SampleGuest />
    </Allowed>
  )
  return (
    <>
      <PageHeader title={t('mail.title')} description={t('mail.about')} actions={actions} />
      <Card flush>
        <PagedTable
          label={t('mail.title')}
          list={mails}
          columns={[
            { header: t('mail.subject'), cell: ({ subject }) => subject },
            { header: t('mail.from'), cell: ({ from }) => from },
            { header: t('mail.to'), cell: ({ to }) => to },
            { header: t('mail.received'), cell: ({ at }) => <RelativeTime at={at} /> },
          ]}
          rowKey={({ id }) => id}
          rowLink={({ id }) => ['demo', 'mail', id]}
          empty={
            <EmptyState icon={IconMail} title={t('mail.none')}>
              {t('mail.noneNext')}
            </EmptyState>
          }
        />
      </Card>
    </>
  )
}

function SampleGuest(): ReactNode {
  const hotels = useGet('/properties', {}).data?.items ?? []
  const [{ property = hotels.at(-1)?.id }, setFilters] = useFilters()
  if (!property) return null
  return (
    <>
      <NativeSelect
        aria-label={t('mail.hotel')}
        data={hotels.map(({ id, name }) => ({ value: id, label: name }))}
        value={property}
        onChange={({ target }) => setFilters({ property: target.value }, { replace: true })}
      />
      {(['reservation.created', 'guest.checked_in'] as const).map((type) => (
        <ActionButton
          key={type}
          act={(api) => api.post('/demo/events', { body: { type, property } })}
          onDone={({ items }) => {
            const enrolled = items[0]?.outcomes.some(({ outcome }) => outcome === 'enrolled')
            toast(t(enrolled ? 'mail.enrolled' : 'mail.notEnrolled'))
          }}
        >
          {t(type === 'guest.checked_in' ? 'mail.checkIn' : 'mail.book')}
        </ActionButton>
      ))}
    </>
  )
}
