import {
  IconFileMinus,
  IconFilePlus,
  IconFolderPlus,
  IconMailForward,
  IconRefresh,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Card, Loaded, type Look, Pager, Quote, TextLink, Time } from '../../ui/index.ts'
import { useNames } from '../pipelines/names.ts'
import { type Dossier, type Entry, useHistory } from './data.ts'
import { Line, Lines } from './line.tsx'
import { requestName } from './requests.tsx'
import { LOOKS } from './state.tsx'
import { t } from './texts/index.ts'

const ICONS: Partial<Record<Entry['event'], Look['icon']>> = {
  created: IconFolderPlus,
  filed: IconFilePlus,
  unfiled: IconFileMinus,
  review_asked: IconRefresh,
}

function tell({ event, cause, verdict, choice }: Entry): { look: Look; title: string } {
  if (event === 'erased') return { look: LOOKS.erased, title: t('event.erased') }
  if (event === 'decided')
    return { look: LOOKS[choice ?? 'accept'], title: t(`state.${choice ?? 'accept'}`) }
  if (event === 'reviewed') {
    const state = verdict ?? 'incomplete'
    return { look: LOOKS[state], title: t('event.reviewed', { state: t(`state.${state}`) }) }
  }
  const look: Look = { tone: 'neutral', icon: ICONS[event] ?? IconMailForward }
  const isDocument = event === 'filed' || event === 'unfiled'
  return { look, title: isDocument && cause ? t(`cause.${cause}`) : t(`event.${event}`) }
}

export function History({ dossier }: { dossier: Dossier }): ReactNode {
  const list = useHistory(dossier.id)
  const names = useNames()
  const held = [...dossier.documents, ...dossier.pending]
  return (
    <Card flush title={t('history')}>
      <Loaded query={list.query}>
        {({ items }) => (
          <Lines label={t('history')}>
            {items.map((entry) => {
              const { document, by, version } = entry
              const request = dossier.requests.find(({ id }) => id === entry.request)
              return (
                <Line key={entry.number} {...tell(entry)} aside={<Time at={entry.at} />}>
                  {[
                    request && requestName(request, names),
                    version > 0 && t('version', { version }),
                    by,
                  ]
                    .filter(Boolean)
                    .join(' · ')}
                  {document && ' · '}
                  {document && (
                    <TextLink to={['documents', document]} td="underline">
                      {held.find(({ id }) => id === document)?.name ?? t('documents.open')}
                    </TextLink>
                  )}
                  {entry.note && <Quote>{entry.note}</Quote>}
                </Line>
              )
            })}
          </Lines>
        )}
      </Loaded>
      <Pager list={list} />
    </Card>
  )
}
