import { Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schema } from '../api/types.ts'
import { type Look, Medallion } from './badge.tsx'
import { t } from './texts/index.ts'
import classes from './ui.module.css'

type ErrorInfo = Schema<'Error'>

/** The answer to "where does this stand?", at the top of a run, an effect or a dossier. */
export function Standing(props: Look & { title: string; children?: ReactNode }): ReactNode {
  return (
    <section className={classes.standing} data-tone={props.tone} aria-label={t('standing')}>
      <Medallion tone={props.tone} icon={props.icon} />
      <Title order={2} fz="lg" aria-live="polite">
        {props.title}
      </Title>
      <div>{props.children}</div>
    </section>
  )
}

function causesOf(error: ErrorInfo): ErrorInfo[] {
  const cause = error.cause as ErrorInfo | undefined
  return [error, ...(typeof cause?.message === 'string' ? causesOf(cause) : [])]
}

/** An error in its own words, with the causes that those do not already repeat. */
export function ErrorText({ error }: { error: ErrorInfo }): ReactNode {
  const told = causesOf(error).filter(
    ({ message }, place, all) => !all[place - 1]?.message.includes(message),
  )
  return (
    <div className={classes.error}>
      {told.map(({ name, message }, place) => (
        <div key={place}>
          <Text span inherit c="dimmed">
            {name}:
          </Text>{' '}
          {message}
        </div>
      ))}
    </div>
  )
}
