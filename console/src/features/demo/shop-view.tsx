import { Box, SimpleGrid, Stack, Text } from '@mantine/core'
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
        <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }}>
          {SCENARIOS.map((scenario) => (
            <Card key={scenario} title={t(`scenario.${scenario}.title`)}>
              <Text size="sm" c="dimmed" mt={-12} mih={{ xs: '4lh' }}>
                {t(`scenario.${scenario}.what`)}
              </Text>
              <Allowed needs="operator">
                <Box mt="sm">
                  <ActionButton
                    size="xs"
                    act={(api) => api.post('/demo/orders', { body: { scenario } })}
                    onDone={({ runIds }) => go(['runs', runIds.at(-1) ?? ''])}
                  >
                    {t(scenario === 'rush' ? 'shop.placeMany' : 'shop.place')}
                  </ActionButton>
                </Box>
              </Allowed>
            </Card>
          ))}
        </SimpleGrid>
        <Books />
      </Stack>
    </>
  )
}
