import { Text } from '@mantine/core'
import { IconCircleCheck, IconCircleDashed } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Card, TextLink } from '../../ui/index.ts'
import { requirementText, useNames } from '../pipelines/names.ts'
import type { Dossier } from './data.ts'
import { Line, Lines } from './line.tsx'
import { t } from './texts/index.ts'

export const MET = { tone: 'good', icon: IconCircleCheck } as const
const UNMET = { tone: 'neutral', icon: IconCircleDashed } as const

export function Checklist({ dossier: { checklist, documents } }: { dossier: Dossier }): ReactNode {
  const names = useNames()
  const met = checklist.filter(({ found, count }) => found.length >= count).length
  return (
    <Card
      flush
      title={t('checklist.title')}
      description={
        checklist.length > 0
          ? t('checklist.met', { met, count: checklist.length })
          : t('checklist.empty')
      }
    >
      <Lines label={t('checklist.title')}>
        {checklist.map((item, place) => {
          const { found, count } = item
          const isMet = found.length >= count
          const word =
            count > 1
              ? t('checklist.some', { found: found.length, count })
              : t(isMet ? 'checklist.received' : 'checklist.missing')
          return (
            <Line
              key={place}
              look={isMet ? MET : UNMET}
              title={requirementText(item, names)}
              aside={
                <Text span inherit fw={500} c={isMet ? 'var(--good)' : 'var(--warn)'}>
                  {word}
                </Text>
              }
            >
              {item.name && item.anyOf && !isMet && requirementText({ anyOf: item.anyOf }, names)}
              {found.map(({ document, section, type }) => (
                <div key={`${document} ${section}`}>
                  <TextLink
                    to={['documents', document]}
                    search={{ section }}
                    display="inline-block"
                    py={3}
                  >
                    {documents.find(({ id }) => id === document)?.name ?? names.type(type)}
                  </TextLink>
                </div>
              ))}
            </Line>
          )
        })}
      </Lines>
    </Card>
  )
}
