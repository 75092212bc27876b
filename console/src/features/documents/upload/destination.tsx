import { Autocomplete, Select, type SelectProps } from '@mantine/core'
import { useLocalStorage } from '@mantine/hooks'
import type { ReactNode } from 'react'
import { useGet, useTenant } from '../../../ui/index.ts'
import { usePipelines } from '../../pipelines/data.ts'
import { DEFAULT_PIPELINE } from '../data.ts'
import { t } from '../texts/index.ts'

export const pipelineName = (id: string): string => (id === DEFAULT_PIPELINE ? t('builtIn') : id)

/** Undefined until they have been read. */
const usePipelineIds = (): string[] | undefined => usePipelines().data?.items.map(({ id }) => id)

export const usePipelineOptions = (): { value: string; label: string }[] =>
  (usePipelineIds() ?? []).map((id) => ({ value: id, label: pipelineName(id) }))

/** The one that this person chose last, or else the tenant's only one. */
export function useUsualPipeline(): [string | undefined, (id: string) => void] {
  const key = `certeza-pipeline-${useTenant()}`
  const [last, setLast] = useLocalStorage<string>({ key, getInitialValueInEffect: false })
  const ids = usePipelineIds()
  const own = ids?.filter((id) => id !== DEFAULT_PIPELINE) ?? []
  const usual = own.length === 1 ? own[0] : DEFAULT_PIPELINE
  return [ids && (last && ids.includes(last) ? last : usual), setLast]
}

export function PipelineSelect(
  props: Omit<SelectProps, 'onChange'> & { onChange: (id: string) => void },
): ReactNode {
  return (
    <Select
      label={t('pipeline')}
      data={usePipelineOptions()}
      {...props}
      onChange={(id) => id && props.onChange(id)}
    />
  )
}

/** Suggests the newest dossiers by id or name, and takes the id of any other. */
export function DossierInput(props: { value: string; onChange: (id: string) => void }): ReactNode {
  const items = useGet('/dossiers', { query: { limit: 100 } }).data?.items ?? []
  if (items.length === 0 && !props.value) return null
  const labelOf = (id: string): string =>
    [id, items.find((each) => each.id === id)?.name].filter(Boolean).join(' · ')
  const sought = props.value.trim().toLowerCase()
  return (
    <Autocomplete
      {...props}
      label={t('upload.dossier')}
      placeholder={t('upload.noDossier')}
      data={items
        .map(({ id }) => id)
        .filter((id) => labelOf(id).toLowerCase().includes(sought))
        .slice(0, 8)}
      filter={({ options }) => options}
      renderOption={({ option }) => labelOf(option.value)}
      flex="1 1 11rem"
      maw={{ xs: '16rem' }}
    />
  )
}
