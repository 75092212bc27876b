import { Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { Card, Facts, Loaded, PageHeader, Time, useGet, useParam } from '../../ui/index.ts'
import { t } from './texts/index.ts'

export default function MailView(): ReactNode {
  const mail = useGet('/demo/mail/{id}', { path: { id: useParam('id') } }, { pollMs: false })
  const back = { to: 'demo/mail', label: t('mail.title') }
  return (
    <>
      <PageHeader title={mail.data?.subject ?? t('mail.message')} back={back} />
      <Loaded query={mail}>
        {({ from, to, at, html }) => (
          <Stack>
            <Card>
              <Facts
                facts={[
                  { label: t('mail.from'), value: from },
                  { label: t('mail.to'), value: to },
                  { label: t('mail.received'), value: <Time at={at} /> },
                ]}
              />
            </Card>
            <Card flush>
              <iframe
                title={t('mail.message')}
                sandbox="allow-popups allow-popups-to-escape-sandbox"
                srcDoc={`${html}<base target="_blank">`}
                style={{ display: 'block', width: '100%', height: '36rem', border: 0 }}
              />
            </Card>
          </Stack>
        )}
      </Loaded>
    </>
  )
}
