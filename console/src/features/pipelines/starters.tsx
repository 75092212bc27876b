import { Box, SimpleGrid, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { ActionButton, Allowed, oneOf } from '../../ui/index.ts'
import { install, type Starter, useDossierTypes, usePipelines, useStarters } from './data.ts'
import classes from './pipelines.module.css'
import { t } from './texts/index.ts'

/** Those with something left to add. */
export function useOffered(): Starter[] {
  const [pipelines, types] = [usePipelines().data, useDossierTypes().data]
  const lacks = (list: { items: { id: string }[] } | undefined, wanted: string): boolean =>
    list?.items.every(({ id }) => id !== wanted) ?? false
  return useStarters().filter(
    ({ id, dossierType }) => lacks(pipelines, id) || (dossierType && lacks(types, id)),
  )
}

export function starterWords({ id }: Starter): { label: string; description?: string } {
  const known = oneOf(['invoices', 'mx-loan'], id)
  if (!known) return { label: id }
  return { label: t(`starter.${known}.name`), description: t(`starter.${known}.about`) }
}

export function Starters(): ReactNode {
  const offered = useOffered()
  return (
    <Allowed needs="admin" explain>
      <SimpleGrid
        cols={{ base: 1, sm: Math.min(offered.length, 2) || 1 }}
        maw={offered.length > 1 ? '44rem' : '22rem'}
      >
        {offered.map((starter) => {
          const { label, description } = starterWords(starter)
          return (
            <Stack
              key={starter.id}
              role="group"
              aria-label={label}
              gap="sm"
              className={classes.starter}
            >
              <Box flex={1}>
                <Text fw={600}>{label}</Text>
                <Text size="sm" c="dimmed">
                  {description}
                </Text>
              </Box>
              <ActionButton
                w="fit-content"
                act={(api) => install(api, starter)}
                done={t('starter.done', { name: label })}
              >
                {t('starter.install')}
              </ActionButton>
            </Stack>
          )
        })}
      </SimpleGrid>
    </Allowed>
  )
}
