import { ActionIcon, Menu, Text } from '@mantine/core'
import { IconDots } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, useGo } from '../../ui/index.ts'
import { useHotelName } from '../properties/data.ts'
import type { Summary } from './data.ts'
import { CloneDialog } from './group/clone.tsx'
import { t } from './texts/index.ts'

type Deed = 'clone' | 'pause' | 'resume' | 'archive' | 'remove' | 'restore'

const DEEDS: Record<Summary['state'], Deed[]> = {
  draft: ['clone', 'remove'],
  live: ['clone', 'pause', 'archive'],
  paused: ['clone', 'resume', 'archive'],
  archived: ['restore'],
}

const isDrastic = (deed: Deed): boolean => deed === 'archive' || deed === 'remove'

export function JourneyMenu({ journey }: { journey: Summary }): ReactNode {
  const [deed, setDeed] = useState<Deed>()
  const go = useGo()
  const names = { name: journey.name, hotel: useHotelName()(journey.property) }
  const path = { id: journey.id }
  const close = (): void => setDeed(undefined)
  return (
    <Allowed needs={journey.state === 'live' || journey.state === 'paused' ? 'operator' : 'admin'}>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" aria-label={t('menu', names)}>
            <IconDots size={16} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown onClick={(event) => event.stopPropagation()}>
          {DEEDS[journey.state].map((each) => (
            <Allowed
              key={each}
              needs={each === 'pause' || each === 'resume' ? 'operator' : 'admin'}
            >
              <Menu.Item
                c={isDrastic(each) ? 'var(--bad)' : undefined}
                onClick={() => setDeed(each)}
              >
                {t(`${each}.open`)}
              </Menu.Item>
            </Allowed>
          ))}
        </Menu.Dropdown>
      </Menu>
      {deed === 'clone' && <CloneDialog journey={journey} onClose={close} />}
      {deed && deed !== 'clone' && (
        <ActionDialog<unknown>
          danger={isDrastic(deed)}
          title={t(`${deed}.title`, names)}
          submit={t(`${deed}.submit`)}
          act={(api) =>
            deed === 'remove'
              ? api.delete('/journeys/{id}', { path })
              : api.post(`/journeys/{id}/${deed === 'restore' ? 'publish' : deed}`, { path })
          }
          done={t(`${deed}.done`)}
          onDone={() => deed === 'remove' && go('journeys')}
          onClose={close}
        >
          <Text size="sm">{t(`${deed}.means`)}</Text>
        </ActionDialog>
      )}
    </Allowed>
  )
}
