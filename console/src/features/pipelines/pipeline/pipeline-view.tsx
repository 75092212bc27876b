import type { ReactNode } from 'react'
import { useGet, useParam, WHOLE } from '../../../ui/index.ts'
import { type Pipeline, publishPipeline, usePipeline } from '../data.ts'
import { Editor } from '../editor/editor.tsx'
import { Language } from './language.tsx'
import { Steps } from './steps.tsx'
import { Trial } from './trial.tsx'
import { Types } from './types.tsx'

const BLANK: Pipeline = {
  languages: ['spa', 'eng'],
  types: [],
  steps: [
    ...['split', 'read-text', 'ocr', 'classify', 'extract'].map((use) => ({ use })),
    { use: 'thumbnail', optional: true },
  ],
}

export default function PipelineView(): ReactNode {
  const id = useParam('id')
  return (
    <Editor<Pipeline>
      kind="pipeline"
      id={id}
      blank={BLANK}
      useVersion={usePipeline}
      versions={
        useGet('/pipelines/{id}/versions', { path: { id }, query: WHOLE }).data?.items ?? []
      }
      publish={publishPipeline}
      form={(pipeline) => (
        <>
          <Types pipeline={pipeline} />
          <Language pipeline={pipeline} />
          <Steps pipeline={pipeline} />
        </>
      )}
      trial={(draft) => <Trial draft={draft} />}
    />
  )
}
