import { Button, Group, NativeSelect, Text, TextInput } from '@mantine/core'
import { IconBolt, IconCircleCheck, IconSearch, IconX } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import {
  Card,
  EmptyState,
  type Filters,
  isId,
  LinkTabs,
  oneOf,
  PageHeader,
  shortId,
  useFilters,
  useGo,
  usePaged,
} from '../../ui/index.ts'
import { type EffectQuery, useEffectNames } from './data.ts'
import { EffectsTable } from './table.tsx'
import { t } from './texts/index.ts'

/** Each is a query of the API, which is also how the URL names it. */
const TABS = {
  needsPerson: { state: 'needs_person' },
  checking: { state: 'checking' },
  rejected: { certainty: 'not_started', state: 'closed' },
  confirmed: { certainty: 'confirmed' },
  unsettled: { certainty: 'unknown', state: 'closed' },
  all: {},
} as const satisfies Record<string, EffectQuery>

type Tab = keyof typeof TABS
const NAMES = Object.keys(TABS) as Tab[]

function tabOf({ state, certainty, name, runId }: Filters): Tab {
  if (certainty === 'confirmed') return 'confirmed'
  if (certainty === 'not_started') return 'rejected'
  if (certainty === 'unknown' && state === 'closed') return 'unsettled'
  if (state === 'checking') return 'checking'
  return state === 'all' || (!state && (name || runId)) ? 'all' : 'needsPerson'
}

const searchOf = (tab: Tab): Filters => (tab === 'all' ? { state: 'all' } : TABS[tab])

export default function EffectsView(): ReactNode {
  const [filters, setFilters] = useFilters()
  const tab = tabOf(filters)
  const { name } = filters
  const runId = isId(filters.runId) ? filters.runId : undefined
  const names = [...new Set([...useEffectNames(), ...(name ? [name] : [])])]
  const narrow = (changes: Filters): void => setFilters({ ...searchOf(tab), ...changes })
  const tabs = NAMES.map((each) => ({
    to: 'effects',
    search: { ...searchOf(each), name, runId },
    label: t(`tab.${each}.label`),
    current: each === tab,
  }))
  return (
    <>
      <PageHeader title={t('title')} description={t('about')} />
      <LinkTabs label={t('byState')} tabs={tabs} />
      <Text size="sm" c="dimmed" mb="sm">
        {t(`tab.${tab}.about`)}
      </Text>
      <Group gap="xs" mb="sm" align="flex-start">
        <KeySearch />
        <NativeSelect
          aria-label={t('effect')}
          flex="1 1 12rem"
          data={[{ value: '', label: t('anyName') }, ...names]}
          value={name ?? ''}
          onChange={({ target }) => narrow({ name: target.value })}
        />
        {runId && (
          <Button
            variant="default"
            rightSection={<IconX size={14} aria-hidden />}
            title={t('everyRun')}
            onClick={() => narrow({ runId: undefined })}
          >
            {t('ofRun', { id: shortId(runId) })}
          </Button>
        )}
      </Group>
      <Effects key={tab} tab={tab} narrowed={{ name, runId }} />
    </>
  )
}

/** The key that a receiver was sent is the effect's id. */
function KeySearch(): ReactNode {
  const go = useGo()
  const [typed, setTyped] = useState('')
  const [refused, setRefused] = useState(false)
  return (
    <form
      style={{ flex: '4 1 16rem' }}
      onSubmit={(event) => {
        event.preventDefault()
        if (isId(typed.trim())) go(['effects', typed.trim()])
        else setRefused(true)
      }}
    >
      <TextInput
        type="search"
        aria-label={t('search')}
        placeholder={t('search')}
        leftSection={<IconSearch size={16} aria-hidden />}
        value={typed}
        error={refused && t('notAKey')}
        onChange={({ target }) => {
          setTyped(target.value)
          setRefused(false)
        }}
      />
    </form>
  )
}

function Effects({ tab, narrowed }: { tab: Tab; narrowed: EffectQuery }): ReactNode {
  const list = usePaged('/effects', { query: { ...TABS[tab], ...narrowed } })
  const filtered = Boolean(narrowed.name || narrowed.runId)
  const clear = !filtered && oneOf(['needsPerson', 'checking'], tab)
  return (
    <Card flush>
      <EffectsTable
        label={t(`tab.${tab}.label`)}
        gist={t(`tab.${tab}.gist`)}
        list={list}
        empty={
          <EmptyState
            icon={clear ? IconCircleCheck : IconBolt}
            tone={clear ? 'good' : 'neutral'}
            title={t(filtered ? 'noMatch.title' : `tab.${tab}.empty`)}
          >
            {t(filtered ? 'noMatch.next' : `tab.${tab}.next`)}
          </EmptyState>
        }
      />
    </Card>
  )
}
