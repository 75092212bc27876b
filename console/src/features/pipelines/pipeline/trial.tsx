import { Button, Group, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { request } from '../../../api/client.ts'
import { apiUrl, Card, Notice, useAction, useTenant } from '../../../ui/index.ts'
import type { Summary } from '../../documents/data.ts'
import { Reading } from '../../documents/reading.tsx'
import { namesOf } from '../../documents/upload/files.tsx'
import { refusalText } from '../../documents/upload/refusal.ts'
import { Zone } from '../../documents/upload/zone.tsx'
import type { Pipeline } from '../data.ts'
import { isSame } from '../editor/part.ts'
import { type Draft, isAboutFields } from '../editor/use-draft.ts'
import { t } from '../texts/index.ts'

export function Trial({ draft }: { draft: Draft<Pipeline> }): ReactNode {
  const [files, setFiles] = useState<File[]>()
  const [tried, setTried] = useState<{ id: string; pipeline: Pipeline }>()
  const url = apiUrl(useTenant(), '/pipelines/trials')
  const { run, running, error } = useAction(
    (_, chosen: File[]) =>
      draft.send(async (pipeline) => {
        const body = new FormData()
        body.append('pipeline', JSON.stringify(pipeline))
        for (const file of chosen) body.append('file', file)
        const { id } = (await request(url, { method: 'POST', body })) as Summary
        return { id, pipeline }
      }),
    { onDone: setTried },
  )
  function take(chosen: File[]): void {
    if (running) return
    setFiles(chosen)
    setTried(undefined)
    run(chosen)
  }
  const refusal = error && !isAboutFields(error) && refusalText(error)
  const isStale = tried && !isSame(tried.pipeline, draft.part.value)
  return (
    <>
      <Card title={t('trial.title')} description={t('trial.about')}>
        <Stack gap="sm">
          <Zone onFiles={take} />
          {files && (
            <Group gap="xs">
              <Button variant="default" loading={running} onClick={() => run(files)}>
                {t('trial.again')}
              </Button>
              <Text size="sm" c="dimmed" miw={0}>
                {namesOf(files)}
              </Text>
            </Group>
          )}
          {refusal && (
            <Notice tone="bad" role="alert" title={refusal.title} detail={refusal.detail}>
              {refusal.next}
            </Notice>
          )}
          {isStale && (
            <Notice tone="warn" role="status">
              {t('trial.stale')}
            </Notice>
          )}
        </Stack>
      </Card>
      {tried && <Reading key={tried.id} documentId={tried.id} types={tried.pipeline.types ?? []} />}
    </>
  )
}
