import { Button, SimpleGrid, Stack, Text, Title } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { apiUrl, Card, PageHeader, useTenant } from '../../ui/index.ts'
import { t } from './texts/index.ts'

const FILES = ['photo', 'statement', 'bill', 'scan', 'invoice'] as const

export default function FilesView(): ReactNode {
  const tenant = useTenant()
  return (
    <>
      <PageHeader title={t('files.title')} description={t('files.about')} />
      <Card>
        <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }} spacing="lg" verticalSpacing="xl">
          {FILES.map((id) => (
            <Stack key={id} gap={4} align="flex-start">
              <Title order={2} fz="md" id={`file-${id}`}>
                {t(`file.${id}.title`)}
              </Title>
              <Text size="sm" c="dimmed" flex={1} mb={6}>
                {t(`file.${id}.what`)}
              </Text>
              <Button
                component="a"
                download
                href={apiUrl(tenant, '/demo/files/{id}', { path: { id } })}
                aria-describedby={`file-${id}`}
                variant="default"
                size="xs"
                leftSection={<IconDownload size={14} aria-hidden />}
              >
                {t('files.download')}
              </Button>
            </Stack>
          ))}
        </SimpleGrid>
      </Card>
    </>
  )
}
