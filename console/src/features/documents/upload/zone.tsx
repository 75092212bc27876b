import { Box, Button, FileButton, Group, Text } from '@mantine/core'
import { useWindowEvent } from '@mantine/hooks'
import { IconCamera, IconUpload } from '@tabler/icons-react'
import { type ReactNode, useRef, useState } from 'react'
import { Medallion, toast } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import classes from './upload.module.css'

const ACCEPTED = 'application/pdf,image/png,image/jpeg,image/webp,image/tiff'

interface ZoneProps {
  onFiles: (files: File[]) => void
}

export function Zone({ onFiles }: ZoneProps): ReactNode {
  const [over, setOver] = useState(false)
  const zone = useRef<HTMLDivElement>(null)
  const resetChosen = useRef<() => void>(null)
  const resetTaken = useRef<() => void>(null)
  function take(files: File[]): void {
    if (files.length > 0) onFiles(files)
    // Or choosing the same file again, once it is mended, would do nothing.
    resetChosen.current?.()
    resetTaken.current?.()
  }
  // A page may have several zones. A near miss must not have the browser open the file.
  const isHere = ({ target }: DragEvent): boolean => zone.current?.contains(target as Node) ?? false
  useWindowEvent('dragover', (event) => {
    event.preventDefault()
    setOver(isHere(event))
  })
  useWindowEvent('dragleave', () => setOver(false))
  useWindowEvent('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])]
    const isMiss = files.length > 0 && !(event.target as Element).closest(`.${classes.zone}`)
    // Only the first of a page's zones says so.
    if (isMiss && !event.defaultPrevented) toast(t('upload.missed'), 'bad')
    event.preventDefault()
    setOver(false)
    if (isHere(event)) take(files)
  })
  return (
    <div ref={zone} className={classes.zone} data-over={over || undefined}>
      <Group gap="sm" wrap="nowrap" flex="1 1 16rem">
        <Medallion icon={IconUpload} tone="accent" />
        <Box miw={0}>
          <Text fw={600}>{t('upload.title')}</Text>
          <Text size="sm" c="dimmed">
            {t('upload.kinds')}
          </Text>
        </Box>
      </Group>
      <Group gap="xs">
        <FileButton
          multiple
          accept={ACCEPTED}
          onChange={take}
          resetRef={resetChosen}
          inputProps={{ 'aria-label': t('upload.choose') }}
        >
          {(props) => <Button {...props}>{t('upload.choose')}</Button>}
        </FileButton>
        <FileButton
          accept="image/jpeg"
          capture="environment"
          onChange={(photo) => take(photo ? [photo] : [])}
          resetRef={resetTaken}
          inputProps={{ 'aria-label': t('upload.camera') }}
        >
          {(props) => (
            <Button
              {...props}
              variant="default"
              className={classes.camera}
              leftSection={<IconCamera size={16} aria-hidden />}
            >
              {t('upload.camera')}
            </Button>
          )}
        </FileButton>
      </Group>
    </div>
  )
}
