import { Button } from '@mantine/core'
import { IconPlayerPause, IconPlayerPlay } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, PageHeader } from '../../../ui/index.ts'
import { StateBadges } from '../badges.tsx'
import { JourneyMenu } from '../menu.tsx'
import type { Journey } from '../model/types.ts'
import { JourneyTabs } from '../tabs.tsx'
import { t as shared } from '../texts/index.ts'
import { useBuilder } from './context.ts'
import type { Draft } from './draft/draft.ts'
import { PublishDialog } from './panels/publish.tsx'
import { t } from './texts/index.ts'

export function Header({ stored, draft }: { stored: Journey; draft: Draft }): ReactNode {
  const { id, journey, property, readOnly } = useBuilder()
  const [open, setOpen] = useState<'publish' | 'pause' | 'resume'>()
  const close = (): void => setOpen(undefined)
  const { state, version } = stored
  const draftDiffers =
    stored.draftDiffers || !draft.isSaved || draft.state.revision > stored.revision
  const toggle = state === 'paused' ? 'resume' : 'pause'
  const Sign = state === 'paused' ? IconPlayerPlay : IconPlayerPause
  const about = [property.name, version !== null && shared('versionNumber', { version })]
  return (
    <div>
      <PageHeader
        title={journey.name}
        documentTitle={`${journey.name} · ${property.name}`}
        back={{ to: 'journeys', label: shared('title') }}
        badges={<StateBadges journey={{ ...stored, draftDiffers }} />}
        description={about.filter(Boolean).join(' · ')}
        actions={
          <>
            {(state === 'live' || state === 'paused') && (
              <Allowed needs="operator">
                <Button
                  variant="default"
                  leftSection={<Sign size={16} aria-hidden />}
                  onClick={() => setOpen(toggle)}
                >
                  {shared(`${toggle}.open`)}
                </Button>
              </Allowed>
            )}
            {!readOnly && (
              <Button
                disabled={!draftDiffers && state !== 'archived'}
                onClick={() => setOpen('publish')}
              >
                {t('publish.button')}
              </Button>
            )}
            {/* A clone is made from the saved draft. */}
            <span onClickCapture={draft.flush}>
              <JourneyMenu journey={stored} />
            </span>
          </>
        }
      />
      <JourneyTabs id={id} current="builder" />
      {open === 'publish' && <PublishDialog stored={stored} draft={draft} onClose={close} />}
      {(open === 'pause' || open === 'resume') && (
        <ActionDialog
          title={shared(`${open}.title`, { name: stored.name, hotel: property.name })}
          submit={shared(`${open}.submit`)}
          done={shared(`${open}.done`)}
          act={(api) => api.post(`/journeys/{id}/${open}`, { path: { id } })}
          onClose={close}
        >
          {shared(`${open}.means`)}
        </ActionDialog>
      )}
    </div>
  )
}
