import { Button, Code, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { Dialog } from './actions.tsx'
import { CopyButton } from './copy.tsx'
import { Notice } from './notice.tsx'
import { t } from './texts/index.ts'

interface SecretDialogProps {
  title: string
  secret: string
  /** What it is for. */
  children: ReactNode
  onClose: () => void
}

/** For a secret that the server gives only once. */
export function SecretDialog({ title, secret, children, onClose }: SecretDialogProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} closeOnEscape={false} size={520}>
      <Stack>
        <Text size="sm">{children}</Text>
        <Group gap="xs" wrap="nowrap">
          <Code flex={1} p="xs" style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>
            {secret}
          </Code>
          <CopyButton value={secret} />
        </Group>
        <Notice tone="warn">{t('secret.once')}</Notice>
        {/* The button that made the secret was here, and a second click must not dismiss it. */}
        <Button ml="auto" onClick={({ detail }) => detail < 2 && onClose()}>
          {t('secret.saved')}
        </Button>
      </Stack>
    </Dialog>
  )
}
