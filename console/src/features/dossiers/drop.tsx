import { Stack } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Loaded } from '../../ui/index.ts'
import { PipelineSelect } from '../documents/upload/destination.tsx'
import { fittest } from '../documents/upload/fittest.ts'
import { Upload } from '../documents/upload.tsx'
import { usePipelines } from '../pipelines/data.ts'
import type { Dossier, Request } from './data.ts'

interface DropProps {
  dossier: Dossier
  request?: Request
  onUploaded?: () => void
}

export function Drop({ dossier, request, onUploaded }: DropProps): ReactNode {
  const [chosen, setChosen] = useState<string>()
  return (
    <Loaded query={usePipelines()}>
      {({ items }) => {
        const pipeline = chosen ?? fittest(items, dossier, request?.type)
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
