import { Button, FileButton, Group, Stack, Text } from '@mantine/core'
import { IconUpload } from '@tabler/icons-react'
import { type ReactNode, useRef, useState } from 'react'
import { request } from '../../../api/client.ts'
import { apiUrl, Card, Notice, useAction, useTenant } from '../../../ui/index.ts'
import type { Summary } from '../../documents/data.ts'
import { Reading } from '../../documents/reading.tsx'
import { refusalText } from '../../documents/upload/refusal.ts'
import type { Pipeline } from '../data.ts'
import { isSame } from '../editor/part.ts'
import { type Draft, isAboutFields } from '../editor/use-draft.ts'
import { t } from '../texts/index.ts'

export function Trial({ draft }: { draft: Draft<Pipeline> }): ReactNode {
  const [file, setFile] = useState<File>()
  const [tried, setTried] = useState<{ id: string; pipeline: Pipeline }>()
  const tenant = useTenant()
  const reset = useRef<() => void>(null)
  const { run, running, error } = useAction(
    (_, chosen: File) =>
      draft.send(async (pipeline) => {
        const body = new FormData()
        body.append('pipeline', JSON.stringify(pipeline))
        body.append('file', chosen)
        const url = apiUrl(tenant, '/pipelines/trials')
        const { id } = (await request(url, { method: 'POST', body })) as Summary
        return { id, pipeline }
      }),
    { onDone: setTried },
  )
  function take(chosen: File | null): void {
    if (!chosen) return
    setFile(chosen)
    setTried(undefined)
    run(chosen)
    reset.current?.()
  }
  const refusal = error && !isAboutFields(error) && refusalText(error)
  const isStale = tried && !isSame(tried.pipeline, draft.part.value)
  return (
    <>
      <Card title={t('trial.title')} description={t('trial.about')}>
        <Stack gap="sm">
          <Group gap="xs">
            {file && (
              <Button variant="default" loading={running} onClick={() => run(file)}>
                {t('trial.again')}
              </Button>
            )}
            <FileButton
              onChange={take}
              resetRef={reset}
              inputProps={{ 'aria-label': t('trial.choose') }}
            >
              {(props) => (
                <Button
                  {...props}
                  variant="default"
                  disabled={running}
                  leftSection={<IconUpload size={16} aria-hidden />}
                >
                  {t(file ? 'trial.another' : 'trial.choose')}
                </Button>
              )}
            </FileButton>
            <Text size="sm" c="dimmed" miw={0}>
              {file?.name}
            </Text>
          </Group>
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
