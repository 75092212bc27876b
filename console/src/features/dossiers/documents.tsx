import { Box } from '@mantine/core'
import { IconFileText } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Allowed, Card, formatList, RelativeTime, TextLink, useGet } from '../../ui/index.ts'
import { isBusy } from '../documents/data.ts'
import { DocumentBadge, ReadProgress, standingText } from '../documents/status.tsx'
import { useNames } from '../pipelines/names.ts'
import type { Dossier, Held } from './data.ts'
import { Drop } from './drop.tsx'
import { Line, Lines } from './line.tsx'
import { t } from './texts/index.ts'

/** Each costs a read, and a hundred files may be dropped at once. */
const MOST_FOLLOWED = 10

export function Documents({ dossier }: { dossier: Dossier }): ReactNode {
  const { documents, pending } = dossier
  return (
    <Card
      flush
      title={t('documents.title')}
      description={documents.length + pending.length === 0 && t('documents.empty')}
    >
      <Allowed needs="operator">
        <Box px="md" pb="md">
          <Drop dossier={dossier} />
        </Box>
      </Allowed>
      <Lines label={t('documents.title')}>
        {pending.map((held, place) => (
          <Pending
            key={held.id}
            held={held}
            filed={documents.find(({ id }) => id === held.id)}
            followed={place < MOST_FOLLOWED}
          />
        ))}
        {documents.map(
          (held) =>
            !pending.some(({ id }) => id === held.id) && (
              <HeldLine key={held.id} held={held} aside={t('documents.filed')} />
            ),
        )}
      </Lines>
    </Card>
  )
}

/** Only the document itself knows its place in line, its progress and why it failed. */
function Pending({
  held,
  filed,
  followed,
}: {
  held: Held
  filed?: Held
  followed: boolean
}): ReactNode {
  const parts = { path: { id: held.id } }
  const { data } = useGet('/documents/{id}', parts, {
    enabled: followed,
    pollMs: isBusy(held) && 2000,
  })
  const standing = data?.status === held.status ? data : held
  return (
    <HeldLine held={held} aside={<DocumentBadge status={held.status} />}>
      <div>{standingText(standing)}</div>
      <ReadProgress of={standing} />
      {filed && <div>{t('documents.stillFiled', { version: filed.version })}</div>}
    </HeldLine>
  )
}

function HeldLine({
  held,
  aside,
  children,
}: {
  held: Held
  aside: ReactNode
  children?: ReactNode
}): ReactNode {
  const names = useNames()
  const types = [...new Set(held.types)].map((type) =>
    type ? names.type(type) : t('documents.unclassified'),
  )
  return (
    <Line
      look={{ tone: 'neutral', icon: IconFileText }}
      title={<TextLink to={['documents', held.id]}>{held.name ?? t('documents.unnamed')}</TextLink>}
      aside={aside}
    >
      {types.length > 0 && `${formatList(types)} · `}
      <RelativeTime at={held.at} />
      {children}
    </Line>
  )
}
