import { Box, Button, CloseButton, Group, Progress, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { formatList, Notice, Problem } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import { discard, type Sending, sendAgain } from './queue.ts'
import { refusalText } from './refusal.ts'
import classes from './upload.module.css'

export const namesOf = (files: File[]): string => formatList(files.map(({ name }) => name))

/** The files that will be one document, in the order of its pages. */
export function Gathered(props: { files: File[]; onChange: (files: File[]) => void }): ReactNode {
  const { files, onChange } = props
  if (files.length === 0) return null
  return (
    <ol className={classes.files} aria-label={t('upload.gathered')}>
      {files.map(({ name }, place) => (
        <li key={place} className={classes.file}>
          <Text size="sm" c="dimmed">
            {place + 1}
          </Text>
          <Text size="sm" flex={1} truncate>
            {name}
          </Text>
          <CloseButton
            aria-label={t('upload.remove', { name })}
            onClick={() => onChange(files.toSpliced(place, 1))}
          />
        </li>
      ))}
    </ol>
  )
}

export function Refusal(props: { error: Error; name: string; children?: ReactNode }): ReactNode {
  const { title, next, detail } = refusalText(props.error)
  return (
    <Notice tone="bad" role="alert" detail={detail}>
      <Group align="flex-start" justify="flex-end" gap="xs" wrap="nowrap">
        <Box flex={1} miw={0}>
          <Text size="sm" fw={600}>
            {t('upload.failed', { name: props.name })}
          </Text>
          {title}. {next}
        </Box>
        {props.children}
      </Group>
    </Notice>
  )
}

export function SendingRow({ sending }: { sending: Sending }): ReactNode {
  const { files, state, share, error } = sending
  const name = namesOf(files)
  const close = (
    <CloseButton
      aria-label={t(error ? 'upload.dismiss' : 'upload.cancel', { name })}
      // Once it has all been sent, the server may already have made the document.
      disabled={!error && share === 1}
      onClick={() => discard(sending)}
    />
  )
  if (error) {
    return (
      <Refusal error={error} name={name}>
        {!(error instanceof Problem && error.refused && error.code !== 'too_many') && (
          <Button variant="default" size="xs" flex="none" onClick={() => sendAgain(sending)}>
            {t('upload.again')}
          </Button>
        )}
        {close}
      </Refusal>
    )
  }
  return (
    <div className={classes.file}>
      <Text size="sm" flex={1} truncate>
        {name}
      </Text>
      {state === 'waiting' ? (
        <Text size="xs" c="dimmed">
          {t('upload.waiting')}
        </Text>
      ) : (
        <Progress w="30%" value={100 * share} aria-label={t('upload.sending', { name })} />
      )}
      {close}
    </div>
  )
}
