import { Textarea, type TextareaProps } from '@mantine/core'
import type { ReactNode } from 'react'
import { t } from './texts/index.ts'
import classes from './ui.module.css'

export const Quote = ({ children }: { children: string }): ReactNode => (
  <blockquote className={classes.quote}>{children}</blockquote>
)

export function NoteField({
  onChange,
  ...rest
}: Omit<TextareaProps, 'onChange'> & { onChange: (note: string) => void }): ReactNode {
  return (
    <Textarea
      label={t('note.label')}
      description={t('note.recorded')}
      autosize
      minRows={2}
      maxRows={8}
      maxLength={10_000}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  )
}
