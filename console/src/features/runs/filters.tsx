import { Button, Checkbox, Group, NativeSelect, TextInput } from '@mantine/core'
import { IconSearch } from '@tabler/icons-react'
import { type ReactNode, useMemo } from 'react'
import {
  isId,
  oneOf,
  Problem,
  type Query,
  statusLabel,
  toastProblem,
  useAction,
  useFilters,
  useGo,
} from '../../ui/index.ts'
import { STATUSES, useWorkflows } from './data.ts'
import { t } from './texts/index.ts'

export type RunQuery = NonNullable<Query<'get', '/runs'>>

const HOURS = { '1h': 1, '24h': 24, '7d': 168, '30d': 720 }
const PERIODS = ['1h', '24h', '7d', '30d'] as const
const NAMES = ['key', 'workflow', 'status', 'inDoubt', 'within', 'since', 'until']

const instantOf = (text = ''): string | undefined =>
  /^\d{4}-/.test(text) && Date.parse(text) ? new Date(text).toISOString() : undefined

/** As a date field holds it: the reader's wall clock, to the minute. */
function wallClock(text?: string): string {
  const at = new Date(instantOf(text) ?? Number.NaN)
  const shifted = at.getTime() - at.getTimezoneOffset() * 60_000
  return shifted ? new Date(shifted).toISOString().slice(0, 16) : ''
}

/** The URL's filters as the API takes them. What is not valid is left out. */
export function useRunQuery(): RunQuery {
  const [{ key, workflow, status, inDoubt, within, since, until }] = useFilters()
  // Counted from when it was chosen, or the list would be another one at every moment.
  const recent = useMemo(() => {
    const period = oneOf(PERIODS, within)
    return period && new Date(Date.now() - HOURS[period] * 3_600_000).toISOString()
  }, [within])
  return {
    key: key || undefined,
    workflow: workflow || undefined,
    status: oneOf(STATUSES, status),
    inDoubt: oneOf(['true'], inDoubt),
    since: recent ?? instantOf(since),
    until: instantOf(until),
  }
}

export function RunFilters(): ReactNode {
  const [filters, setFilters] = useFilters()
  const { workflow, status, inDoubt, within, since, until } = filters
  const known = useWorkflows().data?.items.map(({ name }) => name) ?? []
  const custom = within === 'custom' || Boolean(since || until)
  return (
    <Group gap="xs" mb="sm">
      <Search key={filters.key} />
      <NativeSelect
        aria-label={t('workflow')}
        flex="1 1 9rem"
        data={[
          { value: '', label: t('filter.anyWorkflow') },
          ...new Set([...known, ...(workflow ? [workflow] : [])]),
        ]}
        value={workflow ?? ''}
        onChange={({ target }) => setFilters({ workflow: target.value })}
      />
      <StatusSelect value={status} onChange={(to) => setFilters({ status: to })} />
      <NativeSelect
        aria-label={t('created')}
        flex="1 1 9rem"
        data={[
          { value: '', label: t('filter.anyTime') },
          ...[...PERIODS, 'custom' as const].map((value) => ({
            value,
            label: t(`filter.${value}`),
          })),
        ]}
        value={custom ? 'custom' : (oneOf(PERIODS, within) ?? '')}
        onChange={({ target }) => setFilters({ within: target.value, since: '', until: '' })}
      />
      <Checkbox
        label={t('filter.inDoubt')}
        flex="0 1 auto"
        miw="5.5rem"
        checked={inDoubt === 'true'}
        onChange={({ target }) => setFilters({ inDoubt: target.checked ? 'true' : '' })}
      />
      {NAMES.some((name) => filters[name]) && (
        <Button
          variant="default"
          onClick={() => setFilters(Object.fromEntries(NAMES.map((name) => [name, ''])))}
        >
          {t('filter.clear')}
        </Button>
      )}
      {custom && (
        <Group gap="xs" w="100%">
          {(['since', 'until'] as const).map((name) => (
            <TextInput
              key={name}
              type="datetime-local"
              max="9999-12-31T23:59"
              label={t(`filter.${name}`)}
              // Not controlled: a date is not valid while it is being typed.
              defaultValue={wallClock(filters[name])}
              onChange={({ target }) =>
                setFilters({ within: 'custom', [name]: instantOf(target.value) }, { replace: true })
              }
            />
          ))}
        </Group>
      )}
    </Group>
  )
}

export function StatusSelect(props: { value?: string; onChange: (to: string) => void }): ReactNode {
  return (
    <NativeSelect
      aria-label={t('status')}
      flex="1 1 9rem"
      data={[
        { value: '', label: t('filter.anyStatus') },
        ...STATUSES.map((value) => ({ value, label: statusLabel(value) })),
      ]}
      value={oneOf(STATUSES, props.value) ?? ''}
      onChange={({ target }) => props.onChange(target.value)}
    />
  )
}

function Search(): ReactNode {
  const [filters, setFilters] = useFilters()
  const go = useGo()
  const { run: open } = useAction(
    async (api, id: string) => {
      try {
        go(['runs', (await api.get('/runs/{id}', { path: { id } })).id])
      } catch (error) {
        if (!(error instanceof Problem && error.status === 404)) throw error
        // A key may look like an id too.
        setFilters({ key: id })
      }
    },
    { onError: toastProblem },
  )
  return (
    <form
      style={{ flex: '3 1 14rem' }}
      onSubmit={(event) => {
        event.preventDefault()
        const typed = String(new FormData(event.currentTarget).get('search')).trim()
        if (isId(typed)) open(typed)
        else setFilters({ key: typed })
      }}
    >
      <TextInput
        type="search"
        name="search"
        aria-label={t('filter.search')}
        placeholder={t('filter.search')}
        leftSection={<IconSearch size={16} aria-hidden />}
        maxLength={255}
        defaultValue={filters.key}
        onChange={({ target }) => target.value === '' && setFilters({ key: '' })}
      />
    </form>
  )
}
