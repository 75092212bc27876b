import { Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Notice } from '../../../ui/index.ts'
import { useHotelName } from '../../properties/data.ts'
import type { Clone } from '../data.ts'
import { findStep } from '../model/tree.ts'
import type { Journey } from '../model/types.ts'
import { t } from '../texts/index.ts'
import type { Copying } from './differences.tsx'
import { HotelChoice } from './hotel-choice.tsx'

interface CopyDialogProps extends Copying {
  journey: Journey
  clones: Clone[]
  onClose: () => void
}

export function CopyDialog({
  journey,
  clones,
  step,
  name,
  into,
  onClose,
}: CopyDialogProps): ReactNode {
  const hotelName = useHotelName()
  const [chosen, setChosen] = useState(into)
  const changeIn = ({ diff }: Clone): string | undefined =>
    JSON.stringify(diff.steps.find(({ stepId }) => stepId === step))
  const shown = clones.filter(({ id }) => into.includes(id)).map(changeIn)
  const options = clones.filter(changeIn).map((clone) => ({
    id: clone.id,
    name: hotelName(clone.property),
    note: shown.includes(changeIn(clone)) ? undefined : t('copy.ownVersion'),
  }))
  const kind = findStep(journey.draft.steps, step) ? 'copy' : 'drop'
  const words = { name, hotel: hotelName(journey.property), count: chosen.length }
  return (
    <ActionDialog
      title={t(`${kind}.title`, words)}
      submit={t(`${kind}.submit`, words)}
      danger={kind === 'drop'}
      disabled={chosen.length === 0}
      act={(api) =>
        api.post('/journeys/{id}/copy-step', {
          path: { id: journey.id },
          body: { step, journeys: chosen },
        })
      }
      explain={({ code, message }) =>
        code === 'conflict' && (
          <Notice tone="warn" role="alert" detail={message}>
            {t('copy.refused')}
          </Notice>
        )
      }
      done={t('copy.done', words)}
      onClose={onClose}
    >
      <Text size="sm">{t(`${kind}.means`, words)}</Text>
      <HotelChoice label={t('hotels')} options={options} chosen={chosen} onChange={setChosen} />
    </ActionDialog>
  )
}
