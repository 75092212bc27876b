import { List } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Definition } from '../../model/types.ts'
import { dedupeText, stepLabel, worded } from '../../words.ts'
import { changesBetween } from '../model/changes.ts'
import { t } from '../texts/index.ts'

export function ChangeList({ before, after }: Record<'before' | 'after', Definition>): ReactNode {
  const { event, dedupe } = after.trigger
  const changes = changesBetween(before, after)
  return (
    <List size="sm" spacing={2} mt={4} listStyleType="disc">
      {changes.map(({ kind, step }) => (
        <List.Item key={`${kind} ${step?.id}`}>
          {t(`change.${kind}`, {
            name: step ? stepLabel(step) : after.name,
            event: worded('event', event),
            rule: dedupeText(dedupe),
          })}
        </List.Item>
      ))}
      {changes.length === 0 && <List.Item>{t('change.none')}</List.Item>}
    </List>
  )
}
