import { Button, Grid, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Allowed,
  Card,
  CopyableId,
  Facts,
  Loaded,
  Notice,
  PageHeader,
  TextLink,
  Time,
  useGet,
  useParam,
} from '../../../ui/index.ts'
import { useHotelName } from '../../properties/data.ts'
import { EnrollmentBadge } from '../badges.tsx'
import { type Enrollment, useJourney } from '../data.ts'
import classes from '../journeys.module.css'
import { t } from '../texts/index.ts'
import { worded } from '../words.ts'
import { isMovable, MoveDialog, RerunDialog, StopDialog } from './actions.tsx'
import { guestOf, VisitEntry } from './visit.tsx'

export default function EnrollmentView(): ReactNode {
  const query = useGet('/enrollments/{id}', { path: { id: useParam('enrollment') } })
  return <Loaded query={query}>{(enrollment) => <Shown enrollment={enrollment} />}</Loaded>
}

function Shown({ enrollment }: { enrollment: Enrollment }): ReactNode {
  const { id, journey, version, status, reason, steps, actions, guest, endedAt } = enrollment
  const whole = useJourney(journey).data
  const hotel = useHotelName()(enrollment.property)
  const [dialog, setDialog] = useState<'stop' | 'rerun' | 'move'>()
  const offered = {
    rerun:
      status === 'failed' ||
      (status === 'active' && steps.some((visit) => visit.status === 'failed')),
    move: isMovable(enrollment) && (whole?.version ?? 0) > 1,
    stop: status === 'active',
  }
  const one = { journey, chosen: [id], onClose: () => setDialog(undefined) }
  const facts = [
    {
      label: t('guest'),
      value: guest && <TextLink to={['guests', guest]}>{guestOf(enrollment)}</TextLink>,
    },
    { label: t('reservation'), value: enrollment.reservation },
    { label: t('version'), value: version },
    { label: t('enrollments.began'), value: <Time at={enrollment.createdAt} /> },
    { label: t('enrollment.ended'), value: endedAt && <Time at={endedAt} /> },
    {
      label: t('enrollment.run'),
      value: <CopyableId short id={enrollment.runId} to={['runs', enrollment.runId]} />,
    },
  ]
  return (
    <>
      <PageHeader
        title={guestOf(enrollment)}
        description={`${whole?.name ?? journey} · ${hotel}`}
        back={{ to: ['journeys', journey, 'enrollments'], label: t('tab.enrollments') }}
        badges={<EnrollmentBadge status={status} />}
        actions={
          <Allowed needs="operator">
            {(['rerun', 'move', 'stop'] as const).map(
              (deed) =>
                offered[deed] && (
                  <Button key={deed} variant="default" onClick={() => setDialog(deed)}>
                    {t(`${deed}.open`)}
                  </Button>
                ),
            )}
          </Allowed>
        }
      />
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            {reason && <Notice tone="neutral">{worded('reason', reason)}</Notice>}
            <Card
              flush
              title={t('enrollment.steps')}
              description={steps.length === 0 && t('enrollment.noSteps')}
            >
              <ol className={classes.entries} aria-label={t('enrollment.steps')}>
                {steps.map((visit) => (
                  <VisitEntry key={visit.step} {...{ visit, journey, version }} />
                ))}
              </ol>
            </Card>
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Stack>
            <Card title={t('enrollment.details')}>
              <Facts facts={facts} />
            </Card>
            {actions.length > 0 && (
              <Card flush title={t('enrollment.actions')}>
                <ol className={classes.entries}>
                  {actions.map(({ action, by, at, note, from = 0, to = 0 }, place) => (
                    <li key={place}>
                      {t(`${action}.recorded`, { by, from, to })}
                      {note && (
                        <Text inherit fs="italic">
                          {note}
                        </Text>
                      )}
                      <Text inherit c="dimmed">
                        <Time at={at} />
                      </Text>
                    </li>
                  ))}
                </ol>
              </Card>
            )}
          </Stack>
        </Grid.Col>
      </Grid>
      {dialog === 'stop' && <StopDialog enrollment={enrollment} onClose={one.onClose} />}
      {dialog === 'rerun' && <RerunDialog {...one} />}
      {dialog === 'move' && <MoveDialog {...one} />}
    </>
  )
}
