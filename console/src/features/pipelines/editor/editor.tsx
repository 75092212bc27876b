import { Button, Group, NativeSelect, Stack, Text } from '@mantine/core'
import { IconHistory } from '@tabler/icons-react'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import {
  Allowed,
  type Api,
  apiUrl,
  Loaded,
  Notice,
  PageHeader,
  Problem,
  remember,
  toast,
  useAction,
  useCan,
  useFilters,
  useTenant,
} from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import { ReadOnly } from './inputs.tsx'
import { type Kind, LISTS, type Stamp, stampText, withoutStamp } from './kind.ts'
import { LeaveGuard } from './leave.tsx'
import type { Part } from './part.ts'
import { PublishBar } from './publish-bar.tsx'
import { type Draft, useDraft } from './use-draft.ts'

interface EditorProps<Value> {
  kind: Kind
  id: string
  title?: (value: Value) => string | undefined
  /** Reads a version, or the newest. */
  useVersion: (id: string, version?: number) => UseQueryResult<Value & Stamp>
  versions: Omit<Stamp, 'id'>[]
  blank: Value
  publish: (api: Api, id: string, value: Value) => Promise<Stamp>
  form: (part: Part<Value>) => ReactNode
  trial: (draft: Draft<Value>) => ReactNode
}

/** The page of a pipeline or a dossier type. With `?new=NAME` it need not exist yet. */
export function Editor<Value>(props: EditorProps<Value>): ReactNode {
  const [filters] = useFilters()
  const query = props.useVersion(props.id)
  const isMissing = query.error instanceof Problem && query.error.status === 404
  // A read that has failed forgets its error each time that it is tried again.
  const isNew = filters.new && !query.data && (isMissing || query.errorUpdateCount > 0)
  if (isNew || query.data) return <Opened {...props} newest={query.data} />
  return <Loaded query={query}>{() => null}</Loaded>
}

function Opened<Value>(props: EditorProps<Value> & { newest?: Value & Stamp }): ReactNode {
  const { kind, id, newest, versions } = props
  const [filters, setFilters] = useFilters()
  const version = newest?.version ?? 0
  const draft = useDraft(newest ? withoutStamp(newest) : props.blank, version)
  const asked = filters.version ? Number(filters.version) : version
  const mayEdit = useCan('admin')
  const url = apiUrl(useTenant(), `/${LISTS[kind]}/{id}`, { path: { id } })
  const publish = useAction((api) => draft.send((value) => props.publish(api, id, value)), {
    onDone(published) {
      remember(url, published)
      draft.restart()
      toast(t('editor.published', { version: published.version }))
    },
  })
  const picker = versions.length > 0 && (
    <NativeSelect
      aria-label={t('editor.versions')}
      value={asked}
      data={versions.map((each) => ({ value: `${each.version}`, label: stampText(each) }))}
      onChange={({ target }) =>
        setFilters({ version: target.value === `${version}` ? '' : target.value })
      }
    />
  )
  return (
    <>
      <PageHeader
        title={props.title?.(newest ?? props.blank) ?? id}
        back={{ to: LISTS[kind], label: t(`${kind}.title`) }}
        description={t(`${kind}.aboutOne`)}
        actions={picker}
      />
      {draft.changed && <LeaveGuard />}
      {asked === version ? (
        <Stack>
          {!mayEdit && <Notice tone="neutral">{t('editor.readOnly')}</Notice>}
          <ReadOnly key={draft.key} value={!mayEdit}>
            <Stack inert={publish.running}>{props.form(draft.part)}</Stack>
          </ReadOnly>
          <Allowed needs="admin">
            {props.trial(draft)}
            <PublishBar {...{ kind, draft, publish, newest }} />
          </Allowed>
        </Stack>
      ) : (
        <Earlier {...props} version={asked} draft={draft} />
      )}
    </>
  )
}

function Earlier<Value>(
  props: EditorProps<Value> & { version: number; draft: Draft<Value> },
): ReactNode {
  const { id, version, draft } = props
  const [, setFilters] = useFilters()
  const back = (): void => setFilters({ version: undefined })
  return (
    <Loaded query={props.useVersion(id, version)}>
      {(earlier) => (
        <Stack>
          <Notice icon={IconHistory} title={t('editor.earlier', { version: earlier.version })}>
            {draft.changed && <Text size="sm">{t('editor.keptMeanwhile')}</Text>}
            <Group gap="xs" mt="xs">
              <Button size="xs" variant="default" onClick={back}>
                {t('editor.toNewest')}
              </Button>
              <Allowed needs="admin">
                <Button
                  size="xs"
                  variant="default"
                  onClick={() => {
                    draft.restart(withoutStamp(earlier))
                    back()
                  }}
                >
                  {t(draft.changed ? 'editor.restoreInstead' : 'editor.restore')}
                </Button>
              </Allowed>
            </Group>
          </Notice>
          <ReadOnly key={earlier.version} value>
            {props.form({ value: withoutStamp(earlier), set() {}, path: '', faults: [] })}
          </ReadOnly>
        </Stack>
      )}
    </Loaded>
  )
}
