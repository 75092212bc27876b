import { SimpleGrid, Stack, Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { ActionButton, Allowed, Card, PageHeader, useGo } from '../../ui/index.ts'
import { Books } from './books.tsx'
import { t } from './texts/index.ts'

const SCENARIOS = [
  'replyLost',
  'requestLost',
  'recoverable',
  'replayed',
  'rejected',
  'review',
  'failedChild',
  'rush',
] as const

export default function ShopView(): ReactNode {
  const go = useGo()
  return (
    <>
      <PageHeader title={t('shop.title')} description={t('shop.about')} />
      <Stack>
        <Card>
          <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="lg" verticalSpacing="xl">
            {SCENARIOS.map((scenario) => (
              <Stack key={scenario} gap={4} align="flex-start">
                <Title order={2} fz="md">
                  {t(`scenario.${scenario}.title`)}
                </Title>
                <Text size="sm" c="dimmed" flex={1} mb={6}>
                  {t(`scenario.${scenario}.what`)}
                </Text>
                <Allowed needs="operator">
                  <ActionButton
                    size="xs"
                    act={(api) => api.post('/demo/orders', { body: { scenario } })}
                    onDone={({ runIds }) => go(['runs', runIds.at(-1) ?? ''])}
                  >
                    {t(scenario === 'rush' ? 'shop.placeMany' : 'shop.place')}
                  </ActionButton>
                </Allowed>
              </Stack>
            ))}
          </SimpleGrid>
        </Card>
        <Books />
      </Stack>
    </>
  )
}
