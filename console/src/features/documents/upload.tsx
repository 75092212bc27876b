import { Button, Checkbox, Group, Stack } from '@mantine/core'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { apiUrl, Loading, ProblemNotice, toast, useSession, useTenant } from '../../ui/index.ts'
import { usePipelines } from '../pipelines/data.ts'
import type { Summary } from './data.ts'
import { t } from './texts/index.ts'
import { DossierInput, PipelineSelect, useUsualPipeline } from './upload/destination.tsx'
import { Gathered, namesOf, SendingRow } from './upload/files.tsx'
import { useFittest } from './upload/fittest.ts'
import { enqueue, useSendings } from './upload/queue.ts'
import { refusalText } from './upload/refusal.ts'
import { Zone } from './upload/zone.tsx'

/** The person chooses the dossier and the pipeline where they are not given. */
interface UploadProps {
  dossier?: string
  /** The dossier's request that the document answers. */
  request?: string
  pipeline?: string
  /** For each document that the server has taken. */
  onUploaded?: (document: Summary) => void
}

export function Upload(props: UploadProps): ReactNode {
  const tenant = useTenant()
  const { error } = usePipelines()
  const [usual, setUsual] = useUsualPipeline()
  const [typed, setTyped] = useState('')
  const [chosen, setChosen] = useState<string>()
  const fittest = useFittest(typed.trim())
  const [together, setTogether] = useState(false)
  const [gathered, setGathered] = useState<File[]>([])
  const zone = JSON.stringify([useSession().data?.name, tenant, props.dossier, props.request])
  const sendings = useSendings(zone)
  const shown = useRef(true)
  useEffect(() => {
    shown.current = true
    return () => {
      shown.current = false
    }
  }, [])
  const pipeline = props.pipeline ?? chosen ?? fittest ?? usual
  if (pipeline === undefined) return error ? <ProblemNotice error={error} /> : <Loading />

  function send(files: File[]): void {
    const dossier = props.dossier ?? (typed.trim() || undefined)
    const name = namesOf(files)
    enqueue({
      zone,
      url: apiUrl(tenant, '/documents', { query: { pipeline, dossier, request: props.request } }),
      files,
      onDone: (document) => shown.current && props.onUploaded?.(document),
      onError(error) {
        if (shown.current) return
        toast(`${t('upload.failed', { name })}. ${refusalText(error).title}.`, 'bad')
      },
    })
  }
  function take(files: File[]): void {
    if (together) setGathered([...gathered, ...files])
    else for (const file of files) send([file])
  }
  function sendGathered(): void {
    send(gathered)
    setGathered([])
  }

  return (
    <Stack gap="sm">
      <Group align="flex-end" gap="sm">
        {props.pipeline === undefined && (
          <PipelineSelect
            value={pipeline}
            onChange={(id) => {
              setChosen(id)
              setUsual(id)
            }}
            flex="1 1 11rem"
            maw={{ xs: '16rem' }}
          />
        )}
        {props.dossier === undefined && <DossierInput value={typed} onChange={setTyped} />}
        <Checkbox
          py={8}
          label={t('upload.together')}
          checked={together}
          disabled={gathered.length > 0}
          onChange={({ target }) => setTogether(target.checked)}
        />
      </Group>
      <Zone onFiles={take} />
      <Gathered files={gathered} onChange={setGathered} />
      {gathered.length > 0 && (
        <Button onClick={sendGathered} ml="auto">
          {t('upload.send', { count: gathered.length })}
        </Button>
      )}
      {sendings.map((sending) => (
        <SendingRow key={sending.key} sending={sending} />
      ))}
    </Stack>
  )
}
