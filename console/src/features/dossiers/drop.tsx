import { Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Loaded } from '../../ui/index.ts'
import { PipelineSelect } from '../documents/upload/destination.tsx'
import { Upload } from '../documents/upload.tsx'
import { type StoredPipeline, usePipelines } from '../pipelines/data.ts'
import type { Dossier, Request } from './data.ts'

interface DropProps {
  dossier: Dossier
  request?: Request
  onUploaded?: () => void
}

/** The one that knows the requested type, then the most of the checklist, then one of the tenant's own. */
function fittest(pipelines: StoredPipeline[], { dossier, request }: DropProps): string | undefined {
  const wanted = dossier.checklist.flatMap(({ type, anyOf }) => type ?? anyOf ?? [])
  const knows = ({ types = [] }: StoredPipeline, ids: unknown[]): number =>
    types.filter(({ id }) => ids.includes(id)).length
  return pipelines.toSorted(
    (a, b) =>
      knows(b, [request?.type]) - knows(a, [request?.type]) ||
      knows(b, wanted) - knows(a, wanted) ||
      Math.sign(b.version) - Math.sign(a.version),
  )[0]?.id
}

export function Drop(props: DropProps): ReactNode {
  const { dossier, request, onUploaded } = props
  const [chosen, setChosen] = useState<string>()
  return (
    <Loaded query={usePipelines()}>
      {({ items }) => {
        const pipeline = chosen ?? fittest(items, props)
        return (
          <Stack gap={4}>
            {items.filter(({ version }) => version > 0).length > 1 && (
              <PipelineSelect value={pipeline} onChange={setChosen} maw={{ xs: '16rem' }} />
            )}
            <Upload dossier={dossier.id} request={request?.id} {...{ pipeline, onUploaded }} />
          </Stack>
        )
      }}
    </Loaded>
  )
}
