import { Button, Checkbox } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { ActionDialog, Allowed, newId, plain, useFilters, useMaking } from '../../ui/index.ts'
import { NameField, PlaceFields, SenderField } from './basics.tsx'
import { type Property, saveProperty, useHotels } from './data.ts'
import { blankForm, type Form, settingsOf } from './form.ts'
import { QuietHours } from './limits.tsx'
import { t } from './texts/index.ts'

/** The button, and its dialog, which other views open with `?new=1`. */
export function NewHotel(): ReactNode {
  const [filters, setFilters] = useFilters()
  const [last, setLast] = useState<Property>()
  const [another, setAnother] = useState(false)
  const like = useHotels().at(-1)
  const close = (): void => setFilters({ new: undefined }, { replace: true })
  return (
    <Allowed needs="admin">
      <Button
        leftSection={<IconPlus size={16} aria-hidden />}
        onClick={() => setFilters({ new: '1' }, { replace: true })}
      >
        {t('new')}
      </Button>
      {filters.new && (
        <NewHotelDialog
          key={last?.id}
          like={last ?? like}
          stays={another}
          onMade={(hotel) => another && setLast(hotel)}
          onClose={close}
        >
          <Checkbox
            label={t('another')}
            checked={another}
            onChange={({ target }) => setAnother(target.checked)}
          />
        </NewHotelDialog>
      )}
    </Allowed>
  )
}

interface NewHotelDialogProps {
  like?: Property
  stays: boolean
  onMade: (hotel: Property) => void
  onClose: () => void
  children: ReactNode
}

function NewHotelDialog({
  like,
  stays,
  onMade,
  onClose,
  children,
}: NewHotelDialogProps): ReactNode {
  const [typed, setTyped] = useState<Partial<Form>>({})
  const form = { ...blankForm(like), ...typed }
  const change = (changes: Partial<Form>): void => setTyped({ ...typed, ...changes })
  const { make, lostId } = useMaking(typed)
  const taken = useHotels().some(
    ({ id, name }) => id !== lostId && plain(name) === plain(form.name),
  )
  return (
    <ActionDialog
      title={t('new')}
      submit={t('create')}
      disabled={taken}
      act={(api) =>
        make(
          () => newId(api, '/properties', form.name, 'hotel'),
          (id) => saveProperty(api, id, settingsOf(form)),
        )
      }
      done={t('created', { name: form.name })}
      staysOpen={stays}
      onDone={onMade}
      onClose={onClose}
    >
      {(error) => (
        <>
          <NameField {...{ form, change, error, taken }} />
          <SenderField {...{ form, change, error }} />
          <PlaceFields {...{ form, change, error }} />
          <QuietHours {...{ form, change, error }} />
          {children}
        </>
      )}
    </ActionDialog>
  )
}
