import { Button, Group, Text } from '@mantine/core'
import { IconCloudCheck, IconCloudOff, IconCloudUp } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Notice, Problem, problemText } from '../../../../ui/index.ts'
import { ChangeList } from '../panels/change-list.tsx'
import { t } from '../texts/index.ts'
import type { Draft } from './draft.ts'

const ICONS = { saved: IconCloudCheck, saving: IconCloudUp, unsaved: IconCloudOff }

export function SaveState({ draft }: { draft: Draft }): ReactNode {
  const stuck = draft.state.error ?? draft.state.theirs
  const state = stuck ? 'unsaved' : draft.isSaved ? 'saved' : 'saving'
  const Sign = ICONS[state]
  return (
    <Group role="status" gap={4} wrap="nowrap" fz="sm" c={stuck ? 'var(--bad)' : 'dimmed'}>
      <Sign size={16} aria-hidden />
      {t(`save.${state}`)}
    </Group>
  )
}

/** Why the draft is not saved, and what to do about it. */
export function SaveTrouble({ draft }: { draft: Draft }): ReactNode {
  const { theirs, error, history } = draft.state
  if (theirs) {
    return (
      <Notice tone="warn" role="alert" title={t('save.conflict', { name: theirs.updatedBy })}>
        <Text size="sm">{t('save.conflictNext')}</Text>
        <ChangeList before={theirs.draft} after={history.present} />
        <Group gap="xs" mt="xs">
          {(['theirs', 'mine'] as const).map((keep) => (
            <Button key={keep} size="xs" variant="default" onClick={() => draft.resolve(keep)}>
              {t(`save.${keep}`)}
            </Button>
          ))}
        </Group>
      </Notice>
    )
  }
  if (!error) return null
  const refused = error instanceof Problem && error.refused
  return (
    <Notice
      tone="bad"
      role="alert"
      title={`${t('save.unsaved')}. ${problemText(error).title}`}
      detail={error.message}
    >
      {t(refused ? 'save.refused' : 'save.willTry')}
    </Notice>
  )
}
