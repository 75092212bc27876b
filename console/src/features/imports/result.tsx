import { Button, Progress, Stack, Text } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  apiUrl,
  Card,
  type Column,
  formatList,
  formatNumber,
  language,
  Notice,
  PagedTable,
  type Schema,
  TextLink,
  usePaged,
  useTenant,
} from '../../ui/index.ts'
import { useHotelName } from '../properties/data.ts'
import type { Import } from './data.ts'
import classes from './imports.module.css'
import { t } from './texts/index.ts'

const COUNTS = ['created', 'updated', 'unchanged', 'failed', 'enrolled'] as const

export function Result({ of }: { of: Import }): ReactNode {
  const { status, rows, runId, silent } = of
  const nameOf = useHotelName()
  const counts = { ...rows, enrolled: of.enrolled }
  const progress = t('progress', { done: rows.done, count: rows.total })
  return (
    <Stack>
      {(status === 'cancelled' || status === 'expired' || status === 'failed') && (
        <Notice tone={status === 'failed' ? 'bad' : 'neutral'}>
          {t(`ended.${runId === null && status === 'cancelled' ? 'discarded' : status}`)}{' '}
          {status === 'failed' && runId && (
            <TextLink to={['runs', runId]} underline="always">
              {t('ended.why')}
            </TextLink>
          )}
        </Notice>
      )}
      {runId && (
        <Card title={progress} description={status === 'loading' && t('mayLeave')}>
          <Stack>
            {status === 'loading' && (
              <Progress aria-label={progress} value={(100 * rows.done) / rows.total} />
            )}
            <dl className={classes.figures}>
              {COUNTS.map((name) => (
                <div key={name}>
                  <dt>{t(`count.${name}`)}</dt>
                  <dd>{formatNumber(counts[name])}</dd>
                </div>
              ))}
            </dl>
            {silent.length > 0 && (
              <Text size="sm" c="dimmed">
                {t('silent', { hotels: formatList(silent.map(nameOf)) })}
              </Text>
            )}
            {status === 'completed' && (
              <Text size="sm" c="dimmed">
                {t('afterwards')}{' '}
                <TextLink to="guests" underline="always">
                  {t('seeGuests')}
                </TextLink>
              </Text>
            )}
          </Stack>
        </Card>
      )}
      {rows.failed > 0 && <BadRows id={of.id} />}
    </Stack>
  )
}

function BadRows({ id }: { id: string }): ReactNode {
  const parts = { path: { id }, query: { language: language() } }
  const columns: Column<Schema<'ImportError'>>[] = [
    { header: t('line'), cell: ({ line }) => line },
    { header: t('column'), cell: ({ column }) => column },
    {
      header: t('bad.cause'),
      main: true,
      cell: ({ message }) => (
        <Text inherit fw={400}>
          {message}
        </Text>
      ),
    },
  ]
  const download = (
    <Button
      component="a"
      download
      href={apiUrl(useTenant(), '/imports/{id}/errors.csv', parts)}
      variant="default"
      size="xs"
      leftSection={<IconDownload size={14} aria-hidden />}
    >
      {t('bad.download')}
    </Button>
  )
  return (
    <Card flush title={t('bad.title')} description={t('bad.next')} actions={download}>
      <PagedTable
        label={t('bad.title')}
        list={usePaged('/imports/{id}/errors', parts)}
        columns={columns}
        rowKey={({ line }) => String(line)}
        empty={null}
      />
    </Card>
  )
}
