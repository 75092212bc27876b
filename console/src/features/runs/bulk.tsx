import { Box, Button, CloseButton, Group, Paper, Stack, Text } from '@mantine/core'
import { IconAlertTriangle, IconCircleCheck, IconHelpHexagon } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  ActionDialog,
  type Api,
  Badge,
  common,
  Dialog,
  NoteField,
  Problem,
  problemText,
  TextLink,
} from '../../ui/index.ts'
import { canCancel, canRerun, control, type Run } from './data.ts'
import { nameOf } from './table.tsx'
import { t } from './texts/index.ts'

type Bulk = 'cancel' | 'rerun'

interface Outcome {
  run: Run
  /** The run as it then stood, or its rerun. */
  result?: Run
  error?: Error
}

const ELIGIBLE = { cancel: canCancel, rerun: canRerun }

/** One by one, so that a refusal stops no other. Newest first: a parent takes its child's rerun. */
async function actOnEach(api: Api, action: Bulk, runs: Run[], note: string): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const run of runs.toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))) {
    try {
      outcomes.push({ run, result: await control(api, action, run.id, note) })
    } catch (error) {
      outcomes.push({ run, error: error as Error })
    }
  }
  return outcomes
}

export function BulkActions(props: { selected: Run[]; onClear: () => void }): ReactNode {
  const { selected, onClear } = props
  const [asked, setAsked] = useState<{ action: Bulk; runs: Run[]; skipped: number }>()
  const [report, setReport] = useState<{ action: Bulk; outcomes: Outcome[] }>()
  const [note, setNote] = useState('')
  return (
    <>
      {selected.length > 0 && (
        <Paper
          withBorder
          shadow="md"
          pos="sticky"
          bottom={16}
          mt="sm"
          mx="auto"
          w="fit-content"
          px="sm"
          py="xs"
          radius={10}
        >
          <Group gap="xs" justify="center">
            <Group gap={4} w={{ base: '100%', xs: 'auto' }}>
              <CloseButton aria-label={t('bulk.clear')} onClick={onClear} />
              <Text size="sm" fw={500} role="status" pr={4}>
                {t('bulk.selected', { count: selected.length })}
              </Text>
            </Group>
            {(['cancel', 'rerun'] as const).map((action) => {
              const runs = selected.filter(ELIGIBLE[action])
              const skipped = selected.length - runs.length
              return (
                runs.length > 0 && (
                  <Button
                    key={action}
                    variant="default"
                    size="xs"
                    onClick={() => setAsked({ action, runs, skipped })}
                  >
                    {t(`bulk.${action}.label`, { count: runs.length })}
                  </Button>
                )
              )
            })}
          </Group>
        </Paper>
      )}
      {asked && (
        <ActionDialog
          title={t(`bulk.${asked.action}.label`, { count: asked.runs.length })}
          submit={t(`bulk.${asked.action}.label`, { count: asked.runs.length })}
          danger={asked.action === 'cancel'}
          act={(api) => actOnEach(api, asked.action, asked.runs, note)}
          onClose={() => setAsked(undefined)}
          onDone={(outcomes) => {
            setReport({ action: asked.action, outcomes })
            setNote('')
            onClear()
          }}
        >
          <Text size="sm">{t(`bulk.${asked.action}.does`)}</Text>
          {asked.skipped > 0 && (
            <Text size="sm" c="dimmed">
              {t(`bulk.${asked.action}.skipped`, { count: asked.skipped })}
            </Text>
          )}
          <NoteField value={note} onChange={setNote} />
        </ActionDialog>
      )}
      {report && <Report {...report} onClose={() => setReport(undefined)} />}
    </>
  )
}

function Report(props: { action: Bulk; outcomes: Outcome[]; onClose: () => void }): ReactNode {
  const { action, outcomes, onClose } = props
  const done = outcomes.filter(({ result }) => result)
  const title = t(`bulk.${action}.report`, { done: done.length, all: outcomes.length })
  return (
    <Dialog title={title} size="lg" onClose={onClose}>
      <Stack component="ul" gap="sm" m={0} p={0} fz="sm">
        {[...outcomes.filter(({ error }) => error), ...done].map(({ run, result, error }) => (
          <Group component="li" key={run.id} justify="space-between" align="flex-start" gap="xs">
            <Box flex="1 1 12rem" miw={0}>
              <TextLink to={['runs', (result ?? run).id]}>{nameOf(run)}</TextLink>
              {error && (
                <Text size="xs" c="dimmed">
                  {problemText(error).title}. <span lang="en">{error.message}</span>
                </Text>
              )}
            </Box>
            {result ? (
              <Badge tone="good" icon={IconCircleCheck}>
                {t(`bulk.${action}.done`)}
              </Badge>
            ) : error instanceof Problem && error.refused ? (
              <Badge tone="neutral" icon={IconAlertTriangle}>
                {t(`bulk.${action}.refused`)}
              </Badge>
            ) : (
              <Badge tone="warn" icon={IconHelpHexagon}>
                {t('bulk.unanswered')}
              </Badge>
            )}
          </Group>
        ))}
      </Stack>
      <Group justify="flex-end" mt="md">
        <Button variant="default" onClick={onClose}>
          {common('close')}
        </Button>
      </Group>
    </Dialog>
  )
}
