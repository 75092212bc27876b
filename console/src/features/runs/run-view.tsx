import { Group, SimpleGrid, Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Card,
  CopyableId,
  Facts,
  formatNumber,
  Loaded,
  PageHeader,
  TextLink,
  Time,
  useCan,
  useParam,
  ValueView,
} from '../../ui/index.ts'
import { type Asked, ControlDialog, Controls } from './controls.tsx'
import { canRerun, type Run, useHistory, useRun, useVersions } from './data.ts'
import { Children, RunEffects } from './related.tsx'
import { nameOf, RunBadge } from './table.tsx'
import { t } from './texts/index.ts'
import { Timeline } from './timeline.tsx'
import { WhereItStands } from './where-it-stands.tsx'

export default function RunView(): ReactNode {
  const query = useRun(useParam('id'))
  const run = query.data
  const [asked, setAsked] = useState<Asked>()
  return (
    <>
      <PageHeader
        title={run?.workflow ?? t('run')}
        documentTitle={run && nameOf(run)}
        back={{ to: 'runs', label: t('title') }}
        badges={run && <RunBadge run={run} />}
        description={run && <Lineage run={run} />}
        actions={run && <Controls run={run} onAsk={setAsked} />}
      />
      <Loaded query={query}>{(loaded) => <Details run={loaded} onAsk={setAsked} />}</Loaded>
      {asked && <ControlDialog {...asked} onClose={() => setAsked(undefined)} />}
    </>
  )
}

function Lineage({ run: { id, key, parent, rerunOf } }: { run: Run }): ReactNode {
  return (
    <Group gap="md" fz="sm" style={{ rowGap: 0 }}>
      <CopyableId id={key ?? id} />
      {parent && (
        <TextLink to={['runs', parent.id]}>{t('open.parent', { step: parent.step })}</TextLink>
      )}
      {rerunOf && <TextLink to={['runs', rerunOf]}>{t('open.original')}</TextLink>}
    </Group>
  )
}

function Details({ run, onAsk }: { run: Run; onAsk: (asked: Asked) => void }): ReactNode {
  const history = useHistory(run)
  const canAct = useCan('operator')
  const [latest = run.version] = useVersions(run.workflow)
  const rerun = (which: Run, from?: string): void => onAsk({ action: 'rerun', run: which, from })
  const { id, workflow, version, key, priority, createdAt, endedAt } = run
  return (
    <Stack>
      <WhereItStands run={run} />
      <Timeline
        {...{ run, history }}
        onRerun={canAct && canRerun(run) ? (from) => rerun(run, from) : undefined}
      />
      <RunEffects run={run} />
      <Children run={run} onRerun={canAct ? rerun : undefined} />
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <Stack miw={0}>
          <Card title={t('input')}>
            <ValueView value={run.input} />
          </Card>
          {run.status === 'completed' && (
            <Card title={t('output')}>
              <ValueView value={run.output} />
            </Card>
          )}
        </Stack>
        <Card title={t('details')}>
          <Facts
            facts={[
              {
                label: t('workflow'),
                value: (
                  <TextLink to="runs" search={{ workflow }}>
                    {workflow}
                  </TextLink>
                ),
              },
              {
                label: t('pinned'),
                value:
                  latest > version
                    ? t('notLatest', { version: `${version}`, latest: `${latest}` })
                    : version,
              },
              { label: t('id'), value: <CopyableId id={id} /> },
              { label: t('key'), value: key && <CopyableId id={key} /> },
              { label: t('priority'), value: priority !== 0 && formatNumber(priority) },
              { label: t('created'), value: <Time at={createdAt} /> },
              { label: t('endedAt'), value: endedAt && <Time at={endedAt} /> },
            ]}
          />
        </Card>
      </SimpleGrid>
    </Stack>
  )
}
