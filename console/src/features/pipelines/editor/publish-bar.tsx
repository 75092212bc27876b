import { Button, Group, Stack, Text } from '@mantine/core'
import { useDidUpdate } from '@mantine/hooks'
import { type ReactNode, useState } from 'react'
import { type Action, Notice, ProblemNotice } from '../../../ui/index.ts'
import classes from '../pipelines.module.css'
import { t } from '../texts/index.ts'
import type { Kind, Stamp } from './kind.ts'
import { LoseChanges } from './leave.tsx'
import { type Draft, isAboutFields } from './use-draft.ts'

interface PublishBarProps<Value> {
  kind: Kind
  draft: Draft<Value>
  newest: Stamp | undefined
  publish: Action<void>
}

function showFirstFault(): void {
  const first = document.querySelector<HTMLElement>('main :is([aria-invalid=true], [data-fault])')
  first?.focus({ preventScroll: true })
  first?.scrollIntoView({ block: 'center' })
}

export function PublishBar<Value>({
  kind,
  draft,
  newest,
  publish,
}: PublishBarProps<Value>): ReactNode {
  const [discarding, setDiscarding] = useState(false)
  const { faults } = draft.part
  const version = newest?.version ?? 0
  useDidUpdate(() => {
    if (!publish.running) showFirstFault()
  }, [draft.refusals, publish.running])
  return (
    <Stack gap="xs" className={classes.bar} data-stays={draft.changed || !newest || undefined}>
      {newest && draft.changed && draft.base < version && (
        <Notice
          tone="warn"
          role="alert"
          title={t('editor.overtaken', { by: newest.by ?? '', version })}
        >
          {t('editor.overtakenNext')}
        </Notice>
      )}
      {faults[0] && (
        <Notice tone="bad" role="alert" detail={faults[0].message}>
          {t('editor.faults', { count: faults.length })}
        </Notice>
      )}
      {!isAboutFields(publish.error) && <ProblemNotice error={publish.error} />}
      <Group gap="xs">
        <Button
          disabled={Boolean(newest) && !draft.changed}
          loading={publish.running}
          onClick={() => publish.run()}
        >
          {t('editor.publish', { version: version + 1 })}
        </Button>
        {draft.changed && (
          <Button variant="default" onClick={() => setDiscarding(true)}>
            {t('discard.open')}
          </Button>
        )}
        <Text size="sm" c="dimmed" flex="1 1 16rem" visibleFrom="sm">
          {t(draft.changed || !newest ? `${kind}.publishMeans` : 'editor.unchanged')}
        </Text>
      </Group>
      {discarding && (
        <LoseChanges
          by="discard"
          onKeep={() => setDiscarding(false)}
          onLose={() => {
            draft.restart()
            setDiscarding(false)
          }}
        />
      )}
    </Stack>
  )
}
