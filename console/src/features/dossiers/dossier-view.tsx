import { Group, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { Allowed, CopyableId, Loaded, PageHeader, TextLink, useParam } from '../../ui/index.ts'
import { useDossierType } from '../pipelines/data.ts'
import { ReviewAgain } from './again.tsx'
import { Checklist } from './checklist.tsx'
import { type Dossier, nameOf, useDossier } from './data.ts'
import { Documents } from './documents.tsx'
import classes from './dossiers.module.css'
import { Erase } from './erase.tsx'
import { History } from './history.tsx'
import { Requests } from './requests.tsx'
import { WhereItStands } from './standing.tsx'
import { t } from './texts/index.ts'
import { EarlierReviews, Verdict } from './verdict.tsx'

export default function DossierView(): ReactNode {
  return (
    <Loaded query={useDossier(useParam('id'))}>{(dossier) => <Opened dossier={dossier} />}</Loaded>
  )
}

function Opened({ dossier }: { dossier: Dossier }): ReactNode {
  const { id, version, erasedAt } = dossier
  const type = useDossierType(dossier.type).data
  const actions = (
    <>
      <Allowed needs="operator">{version > 0 && <ReviewAgain dossier={dossier} />}</Allowed>
      <Erase dossier={dossier} />
    </>
  )
  return (
    <>
      <PageHeader
        title={nameOf(dossier)}
        back={{ to: 'dossiers', label: t('title') }}
        description={
          <Group gap="2px 12px" fz="sm">
            <TextLink to={['dossier-types', dossier.type]}>{type?.name ?? dossier.type}</TextLink>
            {version > 0 && <span>{t('version', { version })}</span>}
            {dossier.name && <CopyableId id={id} />}
          </Group>
        }
        actions={!erasedAt && actions}
      />
      <Stack>
        <WhereItStands dossier={dossier} />
        {!erasedAt && (
          <div className={classes.columns} data-judged={dossier.verdict ?? undefined}>
            <Stack>
              <Checklist dossier={dossier} />
              <Documents dossier={dossier} />
              <Requests dossier={dossier} />
            </Stack>
            <Stack>
              <Verdict dossier={dossier} />
              <EarlierReviews dossier={dossier} />
            </Stack>
          </div>
        )}
        <History dossier={dossier} />
      </Stack>
    </>
  )
}
