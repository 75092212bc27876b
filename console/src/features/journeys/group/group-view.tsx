import { Button, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Allowed,
  Card,
  type Column,
  DataTable,
  Loaded,
  Notice,
  TextLink,
  useGet,
  WHOLE,
} from '../../../ui/index.ts'
import { inOrder, useHotelName } from '../../properties/data.ts'
import { StateBadges } from '../badges.tsx'
import type { Clone } from '../data.ts'
import { JourneyFrame } from '../frame.tsx'
import { JourneyMenu } from '../menu.tsx'
import type { Journey } from '../model/types.ts'
import { NextStep } from '../next-step.tsx'
import { t } from '../texts/index.ts'
import { dedupeText } from '../words.ts'
import { CloneDialog } from './clone.tsx'
import { CopyDialog } from './copy.tsx'
import { type Copying, Differences } from './differences.tsx'
import { DEEDS, type Deed, fitFor, TogetherDialog } from './together.tsx'

const differenceCount = ({ diff }: Clone): number => diff.settings.length + diff.steps.length

export default function GroupView(): ReactNode {
  return <JourneyFrame tab="group">{(journey) => <Family journey={journey} />}</JourneyFrame>
}

function Family({ journey }: { journey: Journey }): ReactNode {
  const hotelName = useHotelName()
  const query = useGet('/journeys/{id}/clones', { path: { id: journey.id }, query: WHOLE })
  return (
    <Loaded query={query}>
      {({ items }) => (
        <Clones journey={journey} clones={inOrder(items, ({ property }) => hotelName(property))} />
      )}
    </Loaded>
  )
}

function Clones({ journey, clones }: { journey: Journey; clones: Clone[] }): ReactNode {
  const hotelName = useHotelName()
  const [dialog, setDialog] = useState<Deed | 'clone'>()
  const [copying, setCopying] = useState<Copying>()
  const close = (): void => setDialog(undefined)
  const hotel = hotelName(journey.property)
  const kinds = Map.groupBy(clones.filter(differenceCount), ({ diff }) => JSON.stringify(diff))
  const columns: Column<Clone>[] = [
    {
      header: t('hotel'),
      cell: ({ id, property }) => <TextLink to={['journeys', id]}>{hotelName(property)}</TextLink>,
    },
    { header: t('stateLabel'), cell: (clone) => <StateBadges journey={clone} /> },
    { header: t('part.trigger_dedupe'), cell: ({ dedupe }) => dedupeText(dedupe ?? undefined) },
    {
      header: t('group.differences'),
      cell(clone) {
        const count = differenceCount(clone)
        if (count === 0) {
          return (
            <Text inherit c="dimmed">
              {t(clone.id === journey.id ? 'group.reference' : 'group.same')}
            </Text>
          )
        }
        return (
          <>
            <Text inherit fw={500}>
              {t('group.differenceCount', { count })}
            </Text>
            <TextLink to={['journeys', clone.id, 'group']} fz="xs">
              {t('group.compareFrom')}
            </TextLink>
          </>
        )
      },
    },
    { header: t('actions'), control: true, cell: (clone) => <JourneyMenu journey={clone} /> },
  ]
  const actions = (
    <>
      <Allowed needs="admin">
        <Button size="xs" variant="default" onClick={() => setDialog('clone')}>
          {t('clone.open')}
        </Button>
      </Allowed>
      {DEEDS.toReversed().map(
        (deed) =>
          fitFor(deed, clones).length > 0 && (
            <Allowed key={deed} needs={deed === 'publish' ? 'admin' : 'operator'}>
              <Button
                size="xs"
                variant={deed === 'publish' ? 'filled' : 'default'}
                onClick={() => setDialog(deed)}
              >
                {t(`together.${deed}.open`)}
              </Button>
            </Allowed>
          ),
      )}
    </>
  )
  return (
    <>
      <NextStep except={['publish', 'journey']} />
      <Stack>
        <Card
          flush
          title={t('group.title', { count: clones.length })}
          description={t(clones.length > 1 ? 'group.about' : 'group.alone', { hotel })}
          actions={actions}
        >
          <DataTable
            label={t('tab.group')}
            columns={columns}
            rows={clones}
            rowKey={({ id }) => id}
          />
        </Card>
        {clones.length > 1 && kinds.size === 0 && (
          <Notice tone="neutral">{t('group.allSame')}</Notice>
        )}
        {[...kinds.values()].map(
          ([first, ...rest]) =>
            first && (
              <Differences
                key={first.id}
                journey={journey}
                alike={[first, ...rest]}
                onCopy={setCopying}
              />
            ),
        )}
      </Stack>
      {dialog === 'clone' && <CloneDialog journey={journey} onClose={close} />}
      {dialog && dialog !== 'clone' && (
        <TogetherDialog deed={dialog} clones={clones} onClose={close} />
      )}
      {copying && (
        <CopyDialog
          {...copying}
          journey={journey}
          clones={clones}
          onClose={() => setCopying(undefined)}
        />
      )}
    </>
  )
}
