import { Text, Textarea, type TextareaProps, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { type Look, Medallion, type Schema } from '../../ui/index.ts'
import classes from './effects.module.css'
import { t } from './texts/index.ts'

type ErrorInfo = Schema<'Error'>

/** The answer to "where does this stand?", at the top of a run or an effect. */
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

export const Quote = ({ children }: { children: string }): ReactNode => (
  <blockquote className={classes.quote}>{children}</blockquote>
)

export function NoteField({
  onChange,
  ...rest
}: Omit<TextareaProps, 'onChange'> & { onChange: (note: string) => void }): ReactNode {
  return (
    <Textarea
      label={t('optionalNote')}
      description={t('recorded')}
      autosize
      minRows={2}
      maxRows={8}
      maxLength={10_000}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  )
}
