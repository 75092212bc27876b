import { Button, Group, Text } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import {
  IconAlertCircle,
  IconAlertTriangle,
  IconArrowBackUp,
  IconArrowForwardUp,
  IconCircleCheck,
  IconFlask,
  IconHistory,
  IconSettings,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCan } from '../../../ui/index.ts'
import classes from './builder.module.css'
import { useBuilder, useSelection } from './context.ts'
import type { Draft } from './draft/draft.ts'
import { SaveState } from './draft/save-state.tsx'
import { IconButton } from './forms/parts.tsx'
import { t } from './texts/index.ts'

export function Toolbar({ draft }: { draft: Draft }): ReactNode {
  const { readOnly, review } = useBuilder()
  const canEdit = useCan('admin')
  const [selected, select] = useSelection()
  const { past, future } = draft.state.history
  useHotkeys(
    readOnly
      ? []
      : [
          ['mod+Z', draft.undo],
          ['mod+shift+Z', draft.redo],
          ['mod+Y', draft.redo],
        ],
  )
  const errors = review.findings.filter(({ isError }) => isError).length
  const count = errors || review.findings.length
  const verdict = errors ? IconAlertCircle : count ? IconAlertTriangle : IconCircleCheck
  const found = t(errors ? 'review.errors' : 'review.warnings', { count })
  const tabs = [
    { panel: 'review', Sign: verdict, label: count ? found : t('panel.review') },
    { panel: 'simulate', Sign: IconFlask, label: t('panel.simulate') },
    { panel: 'versions', Sign: IconHistory, label: t('panel.versions') },
    { panel: 'settings', Sign: IconSettings, label: t('panel.settings') },
  ] as const
  return (
    <div className={classes.toolbar}>
      {readOnly ? (
        <Text size="sm" c="dimmed" px={6}>
          {t(canEdit ? 'readOnly' : 'needsAdmin')}
        </Text>
      ) : (
        <Group gap={4} wrap="nowrap">
          <IconButton
            label={t('undo')}
            icon={IconArrowBackUp}
            disabled={past.length === 0}
            onClick={draft.undo}
          />
          <IconButton
            label={t('redo')}
            icon={IconArrowForwardUp}
            disabled={future.length === 0}
            onClick={draft.redo}
          />
          <SaveState draft={draft} />
        </Group>
      )}
      <Group gap={2}>
        {tabs.map(({ panel, Sign, label }) => (
          <Button
            key={panel}
            size="compact-sm"
            variant="subtle"
            className={classes.tab}
            data-tone={panel === 'review' && count ? (errors ? 'bad' : 'warn') : 'neutral'}
            aria-pressed={selected.panel === panel}
            leftSection={<Sign size={16} aria-hidden />}
            onClick={() => select({ panel })}
          >
            {label}
          </Button>
        ))}
      </Group>
    </div>
  )
}
