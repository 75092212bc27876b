import type { ReactNode } from 'react'
import { Loaded, PageHeader, useParam } from '../../ui/index.ts'
import { useHotelName } from '../properties/data.ts'
import { StateBadges } from './badges.tsx'
import { useJourney } from './data.ts'
import { JourneyMenu } from './menu.tsx'
import type { Journey } from './model/types.ts'
import { JourneyTabs, type Tab } from './tabs.tsx'
import { t } from './texts/index.ts'

/** The head that a journey's tabs share. */
export function JourneyFrame(props: {
  tab: Tab
  children: (journey: Journey) => ReactNode
}): ReactNode {
  const hotelName = useHotelName()
  return (
    <Loaded query={useJourney(useParam('id'))}>
      {(journey) => (
        <>
          <PageHeader
            title={journey.name}
            documentTitle={`${t(`tab.${props.tab}`)} · ${journey.name} · ${hotelName(journey.property)}`}
            description={hotelName(journey.property)}
            back={{ to: 'journeys', label: t('title') }}
            badges={<StateBadges journey={journey} />}
            actions={<JourneyMenu journey={journey} />}
          />
          <JourneyTabs id={journey.id} current={props.tab} />
          {props.children(journey)}
        </>
      )}
    </Loaded>
  )
}
