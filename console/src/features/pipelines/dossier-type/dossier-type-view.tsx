import { SimpleGrid, Stack } from '@mantine/core'
import { type ReactNode, use } from 'react'
import { Card, SearchSelect, useFilters, useGet, useParam, WHOLE } from '../../../ui/index.ts'
import { Score } from '../../dossiers/score.tsx'
import { zoneChoices } from '../../properties/places.ts'
import { type DossierType, publishDossierType, useDossierType } from '../data.ts'
import { Editor } from '../editor/editor.tsx'
import { faultText, NumberField, OwnFault, ReadOnly, TextField } from '../editor/inputs.tsx'
import { at, type Part } from '../editor/part.ts'
import { t } from '../texts/index.ts'
import { Requirements } from './requirements.tsx'
import { Rules } from './rules.tsx'
import { Trial } from './trial.tsx'

export default function DossierTypeView(): ReactNode {
  const id = useParam('id')
  const [filters] = useFilters()
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  return (
    <Editor<DossierType>
      kind="dossierType"
      id={id}
      title={({ name }) => name}
      blank={{
        name: filters.new,
        timeZone,
        requires: [],
        rules: [],
        bands: { approve: 0.85, reject: 0.4 },
      }}
      useVersion={useDossierType}
      versions={
        useGet('/dossier-types/{id}/versions', { path: { id }, query: WHOLE }).data?.items ?? []
      }
      publish={publishDossierType}
      form={(type) => (
        <>
          <Basics type={type} />
          <Requirements type={type} />
          <Rules type={type} />
          <Bands type={type} />
        </>
      )}
      trial={(draft) => <Trial id={id} draft={draft} />}
    />
  )
}

function Basics({ type }: { type: Part<DossierType> }): ReactNode {
  const zone = at(type, 'timeZone')
  return (
    <Card>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextField
          part={at(type, 'name')}
          label={t('name')}
          description={t('dossierType.nameHelp')}
          maxLength={200}
        />
        <SearchSelect
          label={t('dossierType.timeZone')}
          description={t('dossierType.timeZoneHelp')}
          readOnly={use(ReadOnly)}
          data={zoneChoices(zone.value ?? '')}
          value={zone.value ?? 'UTC'}
          error={faultText(zone.faults)}
          onChange={(to) => to && to !== (zone.value ?? 'UTC') && zone.set(to)}
        />
      </SimpleGrid>
    </Card>
  )
}

function Bands({ type }: { type: Part<DossierType> }): ReactNode {
  const stored = at(type, 'bands')
  // Left out, the usual bands would apply, and nobody who empties both fields means that.
  const bands: typeof stored = {
    ...stored,
    set: (to) => stored.set(to ?? ({} as NonNullable<DossierType['bands']>)),
  }
  const [reject, approve] = [at(bands, 'reject'), at(bands, 'approve')]
  const share = { scale: 100, rightSection: '%', allowNegative: false, decimalScale: 2 }
  return (
    <Card title={t('bands.title')} description={t('bands.about')}>
      <Stack>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <NumberField
            part={reject}
            label={t('bands.reject')}
            wrong={t('bands.rejectWrong')}
            {...share}
          />
          <NumberField
            part={approve}
            label={t('bands.approve')}
            wrong={t('between', { min: 0, max: 100 })}
            {...share}
          />
        </SimpleGrid>
        <OwnFault part={bands} />
        {reject.value <= approve.value && approve.value <= 1 && (
          <Score bands={{ reject: reject.value, approve: approve.value }} />
        )}
      </Stack>
    </Card>
  )
}
