import { Button, Menu } from '@mantine/core'
import { IconChevronDown } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { apiUrl, PlainLink, useCan, useTenant } from '../../ui/index.ts'
import { type Document, type DocumentType, isBusy, isRead } from './data.ts'
import { DIALOGS } from './dialogs.tsx'
import { t } from './texts/index.ts'

type Deed = keyof typeof DIALOGS

export function Actions(props: { document: Document; types: DocumentType[] }): ReactNode {
  const { document, types } = props
  const { id, version, status, files, sections, runId } = document
  const [deed, setDeed] = useState<Deed>()
  const tenant = useTenant()
  const newest = version === document.newestVersion
  const operator = useCan('operator') && newest
  const admin = useCan('admin') && newest
  if (status === 'erased') return null
  const offered: Record<Exclude<Deed, 'accept'>, boolean> = {
    reprocess: operator && !isBusy(document),
    replace: operator && !isBusy(document),
    withdraw: operator && status !== 'withdrawn',
    erase: admin,
  }
  const deeds = (Object.keys(offered) as (keyof typeof offered)[]).filter((each) => offered[each])
  const link = (route: string, file = 0): string =>
    apiUrl(tenant, route, { path: { id, file }, query: { version } })
  const Dialog = deed && DIALOGS[deed]
  return (
    <>
      {operator && status === 'in_review' && (
        <Button onClick={() => setDeed('accept')}>{t('accept.open')}</Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" rightSection={<IconChevronDown size={16} aria-hidden />}>
            {t('actions')}
          </Button>
        </Menu.Target>
        <Menu.Dropdown maw="min(22rem, 90vw)">
          {files.map(({ name }, place) => (
            <Menu.Item
              key={place}
              component="a"
              href={link('/documents/{id}/files/{file}', place + 1)}
              download
            >
              {files.length > 1 ? t('downloadNamed', { name }) : t('download')}
            </Menu.Item>
          ))}
          {sections.length > 0 && sections.every(isRead) && (
            <Menu.Item component="a" href={link('/documents/{id}/text')} target="_blank">
              {t('plainText')}
            </Menu.Item>
          )}
          {runId && (
            <Menu.Item component={PlainLink} to={['runs', runId]}>
              {t('seeRun')}
            </Menu.Item>
          )}
          {deeds.length > 0 && <Menu.Divider />}
          {deeds.map((each) => (
            <Menu.Item
              key={each}
              c={each === 'erase' ? 'var(--bad)' : undefined}
              onClick={() => setDeed(each)}
            >
              {t(`${each}.open`)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {Dialog && (
        <Dialog
          {...{ document, types }}
          name={document.name ?? t('unnamed')}
          onClose={() => setDeed(undefined)}
        />
      )}
    </>
  )
}
