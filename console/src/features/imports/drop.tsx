import { Button, FileButton, Stack } from '@mantine/core'
import { useWindowEvent } from '@mantine/hooks'
import { IconUpload } from '@tabler/icons-react'
import { type ReactNode, useRef, useState } from 'react'
import {
  EmptyState,
  Notice,
  oneOf,
  Problem,
  ProblemNotice,
  useAction,
  useGo,
} from '../../ui/index.ts'
import classes from './imports.module.css'
import { t } from './texts/index.ts'

const REFUSALS = ['spreadsheet', 'not_csv', 'no_rows', 'line_too_long', 'too_many_columns'] as const

export function Drop({ property }: { property: string | undefined }): ReactNode {
  const go = useGo()
  const [over, setOver] = useState(false)
  const reset = useRef<() => void>(null)
  const { run, running, error } = useAction(
    (api, file: File) =>
      api.post('/imports', {
        query: { preview: 'true', name: file.name.slice(0, 255), property },
        body: file,
      }),
    { onDone: ({ id }) => go(['imports', id]) },
  )
  function take(file: File | null | undefined): void {
    if (file) run(file)
    // Or choosing the same file again, once it is mended, would do nothing.
    reset.current?.()
  }
  // The whole window takes the file: a near miss would have the browser open it.
  useWindowEvent('dragover', (event) => {
    event.preventDefault()
    setOver(true)
  })
  useWindowEvent('dragleave', () => setOver(false))
  useWindowEvent('drop', (event) => {
    event.preventDefault()
    setOver(false)
    take(event.dataTransfer?.files[0])
  })
  const refusal = error instanceof Problem && oneOf(REFUSALS, error.errors[0]?.code)
  const choose = (
    <FileButton onChange={take} resetRef={reset} inputProps={{ 'aria-label': t('drop.choose') }}>
      {(props) => (
        <Button {...props} loading={running}>
          {t('drop.choose')}
        </Button>
      )}
    </FileButton>
  )
  return (
    <Stack gap="sm">
      <div className={classes.drop} data-over={over || undefined}>
        <EmptyState
          icon={IconUpload}
          tone="accent"
          title={t(running ? 'drop.reading' : 'drop.title')}
          action={choose}
        >
          {t('drop.next')}
        </EmptyState>
      </div>
      {refusal ? (
        <Notice tone="bad" role="alert" title={t('drop.refused')}>
          {t(`refusal.${refusal}`)}
        </Notice>
      ) : (
        <ProblemNotice error={error} />
      )}
    </Stack>
  )
}
