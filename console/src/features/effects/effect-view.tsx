import { Box, Grid, Group, Stack, Text } from '@mantine/core'
import { IconCopy } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Card,
  CertaintyBadge,
  CopyableId,
  ErrorText,
  Facts,
  Loaded,
  Notice,
  PageHeader,
  RelativeTime,
  Standing,
  TextLink,
  Time,
  useParam,
  ValueView,
} from '../../ui/index.ts'
import { Choices } from './choices.tsx'
import { type Effect, useEffectRecord, useNextDoubt } from './data.ts'
import { Ledger } from './ledger.tsx'
import { knownReference, missingText, SITUATION_LOOKS, situationOf } from './situation.ts'
import { t } from './texts/index.ts'

export default function EffectView(): ReactNode {
  const query = useEffectRecord(useParam('id'))
  const effect = query.data
  return (
    <>
      <PageHeader
        title={effect?.name ?? t('effect')}
        back={{ to: 'effects', label: t('title') }}
        badges={effect && <CertaintyBadge certainty={effect.certainty} />}
      />
      <Loaded query={query}>{(loaded) => <Details effect={loaded} />}</Loaded>
    </>
  )
}

function Details({ effect }: { effect: Effect }): ReactNode {
  const { duplicates, possibleDuplicates, runId, doubtedAt, settledAt } = effect
  const linkTo = (id: string | null): ReactNode =>
    id && <CopyableId id={id} short to={['effects', id]} />
  return (
    <Stack>
      <WhereItStands effect={effect} />
      {duplicates > 0 && (
        <Notice tone="bad" icon={IconCopy} title={t('duplicates.seen', { count: duplicates })}>
          {t('duplicates.next')}
        </Notice>
      )}
      {possibleDuplicates > 0 && (
        <Notice tone="warn" title={t('duplicates.possible', { count: possibleDuplicates })}>
          {t('duplicates.why')}
        </Notice>
      )}
      <Grid>
        <Grid.Col span={{ base: 12, md: 7.5 }} miw={0}>
          <Stack>
            <Choices effect={effect} />
            <Ledger effect={effect} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4.5 }} miw={0}>
          <Stack>
            <Card title={t('input')}>
              <ValueView value={effect.input} />
            </Card>
            {effect.certainty === 'confirmed' && (
              <Card title={t('result')}>
                <ValueView value={effect.result} />
              </Card>
            )}
            <Card title={t('details')}>
              <Facts
                facts={[
                  { label: t('run'), value: <CopyableId id={runId} short to={['runs', runId]} /> },
                  { label: t('step'), value: effect.step },
                  { label: t('replaces'), value: linkTo(effect.replaces) },
                  { label: t('replacedBy'), value: linkTo(effect.replacedBy) },
                  { label: t('created'), value: <Time at={effect.createdAt} /> },
                  { label: t('doubted'), value: doubtedAt && <Time at={doubtedAt} /> },
                  { label: t('settled'), value: settledAt && <Time at={settledAt} /> },
                ]}
              />
            </Card>
          </Stack>
        </Grid.Col>
      </Grid>
    </Stack>
  )
}

function WhereItStands({ effect }: { effect: Effect }): ReactNode {
  const { pending, certainty, error, replaces, replacedBy } = effect
  const situation = situationOf(effect)
  const reference = knownReference(effect)
  const next = useNextDoubt(effect.id)
  const explains = error && (certainty === 'not_started' || situation === 'lacksResult')
  return (
    <Standing {...SITUATION_LOOKS[situation]} title={t(`situation.${situation}.title`)}>
      <Text mt={2} maw="48rem">
        {t(`situation.${situation}.about`)}
      </Text>
      {explains && <ErrorText error={error} />}
      <Box mt="sm">
        <Facts
          facts={[
            {
              label: t('reference'),
              value: reference ? (
                <CopyableId id={reference} />
              ) : (
                certainty === 'unknown' && t('noReference')
              ),
            },
            { label: t('key'), value: <CopyableId id={effect.key} /> },
            { label: t('missing'), value: pending && missingText(pending) },
            {
              label: t('due'),
              value: pending?.dueAt ? (
                <RelativeTime at={pending.dueAt} />
              ) : (
                pending && t(pending.check === 'resume' ? 'onResume' : 'onDecision')
              ),
            },
          ]}
        />
      </Box>
      <Group mt="sm" gap="lg" fz="sm" fw={500} style={{ rowGap: 4 }}>
        {replacedBy && <TextLink to={['effects', replacedBy]}>{t('openNew')}</TextLink>}
        <TextLink to={['runs', effect.runId]}>{t('openRun')}</TextLink>
        {replaces && <TextLink to={['effects', replaces]}>{t('openOld')}</TextLink>}
        {next && !pending && <TextLink to={['effects', next.id]}>{t('openNext')}</TextLink>}
      </Group>
    </Standing>
  )
}
