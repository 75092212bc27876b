import { Button, Drawer, Stack, Title } from '@mantine/core'
import { useMediaQuery } from '@mantine/hooks'
import { IconX } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { common, Medallion } from '../../../../ui/index.ts'
import { findStep } from '../../model/tree.ts'
import { t as shared } from '../../texts/index.ts'
import classes from '../builder.module.css'
import { useBuilder, useSelection } from '../context.ts'
import type { Draft } from '../draft/draft.ts'
import { SaveTrouble } from '../draft/save-state.tsx'
import { IconButton } from '../forms/parts.tsx'
import { SettingsForm } from '../forms/settings.tsx'
import { StepForm } from '../forms/step.tsx'
import { TriggerForm } from '../forms/trigger.tsx'
import { LOOKS } from '../looks.ts'
import { t } from '../texts/index.ts'
import { ReviewPanel } from './review.tsx'
import { SimulatePanel } from './simulate.tsx'
import { VersionsPanel, type ViewVersion } from './versions.tsx'

const PANELS = {
  trigger: TriggerForm,
  settings: SettingsForm,
  simulate: SimulatePanel,
  versions: VersionsPanel,
  review: ReviewPanel,
}

/** Beside the canvas, or over all of it on a phone. With nothing selected, it shows the review. */
export function SidePanel({ draft, onView }: { draft: Draft; onView: ViewVersion }): ReactNode {
  const [selected, select] = useSelection()
  const step = findStep(useBuilder().journey.steps, selected.step)
  const isSheet = useMediaQuery('(width < 60em)', false, { getInitialValueInEffect: false })
  const heading = useRef<HTMLHeadingElement>(null)
  const opener = useRef<HTMLElement>(null)
  const shown = step ? `step ${step.id}` : selected.panel
  const panel = selected.panel ?? 'review'
  const Panel = PANELS[panel]
  const title = step ? shared(`type.${step.type}`) : t(`panel.${panel}`)

  useEffect(() => {
    if (!shown) return
    opener.current = document.querySelector('[aria-current=true], [aria-pressed=true]')
    // After a menu that led here has handed the focus back to its button.
    const timer = setTimeout(() => {
      if (!document.activeElement?.closest('[data-panel]')) heading.current?.focus()
    }, 50)
    return () => clearTimeout(timer)
  }, [shown])

  function close(): void {
    select({})
    opener.current?.focus()
  }

  const view: ViewVersion = (version) => {
    onView(version)
    if (isSheet) close()
  }

  const content = (
    <div key={shown} data-panel>
      <div className={classes.heading}>
        {(step || panel === 'trigger') && <Medallion {...LOOKS[step?.type ?? 'trigger']} />}
        <Title order={2} ref={heading} tabIndex={-1} data-autofocus>
          {title}
        </Title>
        {isSheet ? (
          <Button onClick={close}>{t('done')}</Button>
        ) : (
          shown && <IconButton label={common('close')} icon={IconX} onClick={close} />
        )}
      </div>
      <Stack gap="md" className={classes.content}>
        {isSheet && <SaveTrouble draft={draft} />}
        {step ? <StepForm step={step} /> : <Panel onView={view} />}
      </Stack>
    </div>
  )

  if (isSheet) {
    return (
      shown && (
        // Escape belongs to the menus and dialogs that open over it.
        <Drawer.Root opened onClose={close} position="bottom" size="100%" closeOnEscape={false}>
          <Drawer.Content aria-label={title}>{content}</Drawer.Content>
        </Drawer.Root>
      )
    )
  }
  return (
    <section
      key={shown}
      className={classes.panel}
      aria-label={title}
      onKeyDown={({ key, target, currentTarget }) => {
        const from = target as HTMLElement
        const isOwn = currentTarget.contains(from) && !from.matches('[data-expanded]')
        if (key === 'Escape' && shown && isOwn) close()
      }}
    >
      {content}
    </section>
  )
}
