import { Button, Group, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Loaded,
  Notice,
  PageHeader,
  type Schema,
  useCan,
  useGet,
  useParam,
} from '../../../ui/index.ts'
import type { Journey } from '../model/types.ts'
import { NextStep } from '../next-step.tsx'
import { t as shared } from '../texts/index.ts'
import classes from './builder.module.css'
import { Canvas } from './canvas/canvas.tsx'
import { type Builder, BuilderContext } from './context.ts'
import { useReview } from './data.ts'
import { SaveTrouble } from './draft/save-state.tsx'
import { useDraft } from './draft/use-draft.ts'
import { Header } from './header.tsx'
import { SidePanel } from './panels/side-panel.tsx'
import { t } from './texts/index.ts'
import { Toolbar } from './toolbar.tsx'

export default function BuilderView(): ReactNode {
  const journey = useGet('/journeys/{id}', { path: { id: useParam('id') } })
  const path = { id: journey.data?.property ?? '' }
  const options = { enabled: journey.data !== undefined, pollMs: 60_000 }
  const property = useGet('/properties/{id}', { path }, options)
  const variables = useGet('/properties/{id}/variables', { path }, options)
  if (journey.data && property.data && variables.data) {
    return (
      <Editor stored={journey.data} property={property.data} variables={variables.data.items} />
    )
  }
  return (
    <>
      <PageHeader title={shared('journey')} back={{ to: 'journeys', label: shared('title') }} />
      <Loaded<unknown> query={!journey.data ? journey : property.data ? variables : property}>
        {() => null}
      </Loaded>
    </>
  )
}

function Editor(props: { stored: Journey } & Pick<Builder, 'property' | 'variables'>): ReactNode {
  const { stored, property, variables } = props
  const { id } = stored
  const canEdit = useCan('admin')
  const draft = useDraft(stored, canEdit)
  const [past, setPast] = useState<Schema<'JourneyVersion'>>()
  const journey = past?.journey ?? draft.state.history.present
  const review = useReview(id, journey)
  const { data: stats } = useGet(
    '/journeys/{id}/stats',
    { path: { id }, query: { version: past?.version } },
    { enabled: stored.version !== null },
  )
  const readOnly = !canEdit || past !== undefined
  const { edit } = draft

  function restore(): void {
    edit(() => journey)
    setPast(undefined)
  }

  return (
    <BuilderContext value={{ id, journey, property, variables, review, stats, readOnly, edit }}>
      <div className={classes.page} data-full-width>
        <Header stored={stored} draft={draft} />
        {stored.state === 'live' && <NextStep except={['mail']} />}
        <Stack gap="xs" className={classes.notices}>
          <SaveTrouble draft={draft} />
          {past && (
            <Notice role="status">
              <Group gap="xs">
                <Text size="sm" flex="1 1 14rem">
                  {t('versions.viewing', { version: past.version })}
                </Text>
                {canEdit && (
                  <Button size="xs" variant="default" onClick={restore}>
                    {t('versions.restore')}
                  </Button>
                )}
                <Button size="xs" variant="default" onClick={() => setPast(undefined)}>
                  {t('versions.back')}
                </Button>
              </Group>
            </Notice>
          )}
        </Stack>
        <div className={classes.frame}>
          <Toolbar draft={draft} />
          <Canvas />
          <SidePanel draft={draft} onView={setPast} />
        </div>
      </div>
    </BuilderContext>
  )
}
