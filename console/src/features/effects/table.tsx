import { Group, Text } from '@mantine/core'
import { IconCopy } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import {
  Badge,
  type Column,
  type Paged,
  PagedTable,
  RelativeTime,
  shortId,
} from '../../ui/index.ts'
import type { Effect } from './data.ts'
import { knownReference, missingText, SITUATION_LOOKS, situationOf } from './situation.ts'
import { t } from './texts/index.ts'

function SituationBadge({ effect }: { effect: Effect }): ReactNode {
  const situation = situationOf(effect)
  return <Badge {...SITUATION_LOOKS[situation]}>{t(`situation.${situation}.badge`)}</Badge>
}

/** The one thing that a reader would open it for. */
function Gist({ effect }: { effect: Effect }): ReactNode {
  const { pending, certainty, error } = effect
  if (certainty === 'confirmed') return <code>{knownReference(effect)}</code>
  const decision = certainty === 'unknown' && effect.decisions.at(-1)
  const told = decision ? t(`did.${decision.action}`, { by: decision.by }) : error?.message
  return (
    <Text inherit c="dimmed" lineClamp={3} style={{ overflowWrap: 'anywhere' }}>
      {pending ? missingText(pending) : told}
      {pending?.dueAt && (
        <>
          {' · '}
          <RelativeTime at={pending.dueAt} />
        </>
      )}
    </Text>
  )
}

export function EffectsTable(props: {
  label: string
  list: Paged<Effect>
  empty: ReactNode
  /** The heading of the column that says what is missing, why it was refused or what it is called. */
  gist?: string
}): ReactNode {
  const columns: Column<Effect>[] = [
    {
      header: t('effect'),
      cell: ({ name, step, key }) => (
        <>
          {name}
          <Text span display="block" size="xs" c="dimmed" fw={400}>
            {t('atStep', { step })} · {shortId(key)}
          </Text>
        </>
      ),
    },
    {
      header: t('state'),
      cell: (effect) => (
        <Group gap={4} display="inline-flex">
          <SituationBadge effect={effect} />
          {effect.duplicates > 0 && (
            <Badge tone="bad" icon={IconCopy}>
              {t('duplicates.badge', { count: effect.duplicates })}
            </Badge>
          )}
        </Group>
      ),
    },
    { header: props.gist ?? t('detail'), cell: (effect) => <Gist effect={effect} /> },
    {
      header: t('created'),
      align: 'end',
      cell: (effect) => <RelativeTime at={effect.createdAt} />,
    },
  ]
  return (
    <PagedTable
      label={props.label}
      list={props.list}
      empty={props.empty}
      columns={columns}
      rowKey={({ id }) => id}
      rowLink={({ id }) => ['effects', id]}
    />
  )
}
