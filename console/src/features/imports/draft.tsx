import { Button, Group, Radio, Stack, Text } from '@mantine/core'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import {
  Card,
  formatList,
  Loaded,
  Notice,
  ProblemNotice,
  useAction,
  useGet,
} from '../../ui/index.ts'
import { useHotelName } from '../properties/data.ts'
import type { Editing, Import, Preview, Settings } from './data.ts'
import { FirstRows } from './first-rows.tsx'
import { Mapping } from './mapping.tsx'
import { DateQuestion, HotelQuestion, StatusQuestion } from './questions.tsx'
import { t } from './texts/index.ts'

export function Draft({ of }: { of: Import }): ReactNode {
  const query = useGet('/imports/{id}/preview', { path: { id: of.id } }, { pollMs: false })
  return <Loaded query={query}>{(preview) => <Form of={of} preview={preview} />}</Loaded>
}

function Form({ of, preview }: { of: Import; preview: Preview }): ReactNode {
  const path = { id: of.id }
  const [edits, setEdits] = useState<Partial<Settings>>({})
  const saved = useRef(edits)
  const save = useAction((api) => api.put('/imports/{id}/settings', { path, body: edits }))
  // One save at a time, and then another for what was changed meanwhile.
  useEffect(() => {
    if (save.running || saved.current === edits) return
    saved.current = edits
    save.run()
  })
  const settings = { ...preview.settings, ...edits }
  const start = useAction((api) => api.post('/imports/{id}/start', { path, body: settings }))
  const change: Editing['change'] = (changes) => setEdits({ ...edits, ...changes })
  const editing = { preview, settings, change }
  const lacking = preview.missing.map(({ code, field }) =>
    code === 'missing_column' && field
      ? t('need.column', { field: t(`field.${field}`) })
      : t(code === 'missing_property' ? 'need.hotel' : 'need.dates'),
  )
  return (
    <Stack>
      <HotelQuestion {...editing} />
      <DateQuestion {...editing} />
      <StatusQuestion {...editing} />
      <Mapping {...editing} />
      <FirstRows preview={preview} />
      <Card title={t('send.title')}>
        <Stack>
          <Sending {...editing} />
          <ProblemNotice error={save.error ?? start.error} />
          {lacking.length > 0 && (
            <Notice tone="warn" role="status">
              {t('need.before', { list: formatList(lacking) })}
            </Notice>
          )}
          <Group justify="space-between">
            <Text size="sm" c="dimmed" flex="1 1 16rem">
              {t('send.after')}
            </Text>
            <Button
              disabled={lacking.length > 0 || save.running}
              loading={start.running}
              onClick={() => start.run()}
            >
              {t('send.start', { count: of.rows.total })}
            </Button>
          </Group>
        </Stack>
      </Card>
    </Stack>
  )
}

function Sending({ preview, settings, change }: Editing): ReactNode {
  const nameOf = useHotelName()
  const { firstFor } = preview
  const reached = [settings.property, ...preview.properties.map(({ means }) => means)]
  const someKnown = reached.some((id) => id && !firstFor.includes(id))
  const mixed = someKnown && firstFor.length > 0
  const chosen = settings.enroll ?? (mixed ? null : someKnown)
  const hotels = formatList(firstFor.map(nameOf))
  return (
    <Radio.Group
      aria-label={t('send.title')}
      value={String(chosen)}
      onChange={(value) => change({ enroll: value === 'null' ? null : value === 'true' })}
    >
      <Stack gap="sm">
        <Radio value="false" label={t('send.no')} description={t('send.noMeans')} />
        {mixed && (
          <Radio
            value="null"
            label={t('send.some')}
            description={t('send.someMeans', { hotels })}
          />
        )}
        <Radio value="true" label={t('send.yes')} description={t('send.yesMeans')} />
        {chosen && firstFor.length > 0 && (
          <Notice tone="warn">{t('send.first', { hotels })}</Notice>
        )}
      </Stack>
    </Radio.Group>
  )
}
