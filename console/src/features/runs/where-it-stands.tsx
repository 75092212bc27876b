import { Button, Group, List, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import {
  CertaintyBadge,
  ErrorText,
  formatList,
  PlainLink,
  Quote,
  RelativeTime,
  STATUS_LOOKS,
  Standing,
  TextLink,
  useCan,
  useGet,
} from '../../ui/index.ts'
import type { Run } from './data.ts'
import { isDoubt, type Sentence, standingOf } from './standing.ts'
import { t } from './texts/index.ts'

const MOST_SENTENCES = 5

export function WhereItStands({ run }: { run: Run }): ReactNode {
  const [main, ...others] = standingOf(run)
  const { paused, error, status, rerunBy } = run
  const next = useNextStep(run) ?? main.link
  const noWorker = run.waitingFor.some((wait) => wait.kind === 'worker' && !wait.available)
  // A cancellation is not an error, unless its cleanup failed.
  const failure = status === 'cancelled' ? error?.cause : status === 'failed' && !isDoubt(error)
  return (
    <Standing {...(main.look ?? STATUS_LOOKS[status])} title={main.text}>
      <Stack gap="xs" mt={2} align="flex-start">
        {(main.step || main.until) && (
          <Text size="sm" c="dimmed">
            <Particulars {...main} />
          </Text>
        )}
        {isDoubt(error) && <Text>{t('ended.inDoubtNext')}</Text>}
        {noWorker && <Text>{t('wait.noWorkerNext', { version: run.version })}</Text>}
        {paused && (
          <div>
            <Text maw="48rem">
              {paused.by && `${t('paused.by', { by: paused.by })} `}
              {t(`paused.${paused.cause}.next`)}
            </Text>
            {paused.note && <Quote>{paused.note}</Quote>}
            {paused.cause !== 'Requested' && (
              <ErrorText error={{ name: paused.cause, message: paused.message }} />
            )}
          </div>
        )}
        {Boolean(failure) && error && <ErrorText error={error} />}
        {others.length > 0 && <Others sentences={others} />}
        <Certainty run={run} />
        {rerunBy && <Text size="sm">{t('wasRerun')}</Text>}
        {next && (
          <Button component={PlainLink} to={next.to} size="xs" mt={4}>
            {next.label}
          </Button>
        )}
      </Stack>
    </Standing>
  )
}

/** For a run that has ended: its rerun, or the rejection or doubt that is left to deal with. */
function useNextStep({ id, endedAt, status, effects, rerunBy }: Run): Sentence['link'] {
  const refused = status === 'failed' && effects.notStarted > 0
  const certainty = effects.unknown > 0 ? 'unknown' : 'not_started'
  const enabled = Boolean(endedAt) && !rerunBy && (effects.unknown > 0 || refused)
  const { data } = useGet('/effects', { query: { runId: id, certainty, limit: 10 } }, { enabled })
  const canAct = useCan('operator')
  if (rerunBy) return { to: ['runs', rerunBy], label: t('open.rerun') }
  const effect = enabled && data?.items.find((each) => !each.replacedBy && each.actions.length > 0)
  if (!effect) return undefined
  const corrects = canAct && effect.actions.includes('correct')
  return { to: ['effects', effect.id], label: t(corrects ? 'open.rejection' : 'open.effect') }
}

function Particulars({ step, until, expires }: Sentence): ReactNode {
  return (
    <>
      {step && t('atStep', { step })}
      {step && until && ' · '}
      {until && (
        <>
          {t(expires ? 'expires' : 'due')} <RelativeTime at={until} />
        </>
      )}
    </>
  )
}

function Others({ sentences }: { sentences: Sentence[] }): ReactNode {
  const hidden = sentences.length - MOST_SENTENCES
  return (
    <List size="sm" spacing={2} listStyleType="disc">
      {sentences.slice(0, MOST_SENTENCES).map((sentence, place) => (
        <List.Item key={place}>
          {sentence.text}
          <Text span inherit c="dimmed">
            {(sentence.step || sentence.until) && ' · '}
            <Particulars {...sentence} />
            {sentence.link && ' · '}
          </Text>
          {sentence.link && (
            <TextLink to={sentence.link.to} td="underline">
              {sentence.link.label}
            </TextLink>
          )}
        </List.Item>
      ))}
      {hidden > 0 && <List.Item>{t('andMore', { count: hidden })}</List.Item>}
    </List>
  )
}

function Certainty({ run: { certainty, effects } }: { run: Run }): ReactNode {
  if (!certainty) return null
  const counts = (['confirmed', 'unknown', 'notStarted'] as const)
    .filter((kind) => effects[kind] > 0)
    .map((kind) => t(`count.${kind}`, { count: effects[kind] }))
  return (
    <Group gap="xs" mt={2} style={{ rowGap: 4 }}>
      <CertaintyBadge certainty={certainty} />
      <Text size="sm" flex="1 1 14rem">
        {t('count.all', { counts: formatList(counts) })}
        {certainty === 'partial' && ` ${t('count.partial')}`}
      </Text>
    </Group>
  )
}
