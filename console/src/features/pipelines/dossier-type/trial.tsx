import { Button, Group, NativeSelect, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Card, Notice, ProblemNotice, useAction, useGet } from '../../../ui/index.ts'
import { type Dossier, type Judgement, nameOf } from '../../dossiers/data.ts'
import { missingText } from '../../dossiers/standing.tsx'
import { Judged } from '../../dossiers/verdict.tsx'
import type { DossierType } from '../data.ts'
import { isSame } from '../editor/part.ts'
import { type Draft, isAboutFields } from '../editor/use-draft.ts'
import { useNames } from '../names.ts'
import { t } from '../texts/index.ts'

export function Trial({ id, draft }: { id: string; draft: Draft<DossierType> }): ReactNode {
  const names = useNames()
  const [chosen, setChosen] = useState<string>()
  const [tried, setTried] = useState<{
    judgement: Judgement
    type: DossierType
    dossier: Dossier
  }>()
  const own = useGet('/dossiers', { query: { type: id, limit: 100 } }).data?.items ?? []
  // A type that is new has no dossiers yet, and any other's documents will do.
  const others =
    useGet('/dossiers', { query: { limit: 100 } }).data?.items.filter(({ type }) => type !== id) ??
    []
  const choices = [...own, ...others]
    .filter(({ erasedAt }) => !erasedAt)
    .map((each) => ({ value: each.id, label: nameOf(each) }))
  const path = { id: chosen ?? choices[0]?.value ?? '' }
  const { run, running, error } = useAction(
    (api) =>
      draft.send(async (type) => ({
        type,
        judgement: await api.post('/dossiers/{id}/trials', { path, body: type }),
        dossier: await api.get('/dossiers/{id}', { path }),
      })),
    { onDone: setTried },
  )
  const shown = tried?.dossier.id === path.id ? tried : undefined
  return (
    <Card
      flush
      title={t('trial.dossierTitle')}
      description={t(choices.length > 0 ? 'trial.dossierAbout' : 'trial.noDossiers')}
    >
      {choices.length > 0 && (
        <Stack gap="sm" px="md" pb="md">
          <Group gap="xs" align="flex-end">
            <NativeSelect
              label={t('trial.dossier')}
              flex="0 1 22rem"
              miw={0}
              data={choices}
              value={path.id}
              onChange={({ target }) => setChosen(target.value)}
            />
            <Button variant="default" loading={running} onClick={() => run()}>
              {t('trial.onDossier')}
            </Button>
          </Group>
          {!isAboutFields(error) && <ProblemNotice error={error} />}
          {shown && !isSame(shown.type, draft.part.value) && (
            <Notice tone="warn" role="status">
              {t('trial.stale')}
            </Notice>
          )}
          {shown?.judgement.complete === false && (
            <Text size="sm">
              {t('trial.missing', { missing: missingText(shown.judgement, names) })}
            </Text>
          )}
        </Stack>
      )}
      {shown && (
        <Judged judgement={shown.judgement} type={shown.type} documents={shown.dossier.documents} />
      )}
    </Card>
  )
}
