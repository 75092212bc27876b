import { ActionIcon, Button, Radio, Stack, Text, Title, Tooltip } from '@mantine/core'
import { type Icon, IconPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Notice } from '../../../../ui/index.ts'
import type { Finding, Step } from '../../model/types.ts'
import classes from '../builder.module.css'
import { useBuilder } from '../context.ts'
import { findingText } from '../finding-text.ts'

export interface FormProps<Of extends Step> {
  step: Of
  /** A field set to undefined is removed. */
  set: (fields: Partial<Of>) => void
}

interface Pressable {
  label: string
  disabled?: boolean
  onClick: () => unknown
}

export function IconButton({
  label,
  icon: Sign,
  ...button
}: Pressable & { icon: Icon }): ReactNode {
  return (
    <Tooltip label={label} events={{ hover: true, focus: false, touch: false }}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={30}
        bg={button.disabled ? 'transparent' : undefined}
        aria-label={label}
        {...button}
      >
        <Sign size={17} aria-hidden />
      </ActionIcon>
    </Tooltip>
  )
}

export function AddButton({ label, ...button }: Pressable): ReactNode {
  if (useBuilder().readOnly) return null
  const plus = <IconPlus size={14} aria-hidden />
  return (
    <Button size="xs" variant="default" w="fit-content" leftSection={plus} {...button}>
      {label}
    </Button>
  )
}

/** Its fields can only be read by whoever may not edit. */
export function Editable({ children }: { children: ReactNode }): ReactNode {
  return (
    <fieldset className={classes.editable} disabled={useBuilder().readOnly}>
      <Stack gap="md">{children}</Stack>
    </fieldset>
  )
}

export function Section(props: { title: string; about?: string; children: ReactNode }): ReactNode {
  return (
    <Stack gap="xs" role="group" aria-label={props.title}>
      <div>
        <Title order={3}>{props.title}</Title>
        {props.about && <Hint>{props.about}</Hint>}
      </div>
      {props.children}
    </Stack>
  )
}

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  )
}

export function Choice<Value extends string>(props: {
  label: string
  value: Value
  options: { value: Value; label: string; description?: string }[]
  onChange: (value: Value) => void
}): ReactNode {
  const { label, value, options, onChange } = props
  return (
    <Radio.Group label={label} value={value} onChange={(chosen) => onChange(chosen as Value)}>
      <Stack gap="xs" mt={6}>
        {options.map((option) => (
          <Radio key={option.value} {...option} />
        ))}
      </Stack>
    </Radio.Group>
  )
}

/** A field of a step, or with no `stepId`, of the journey. */
export interface At {
  stepId?: string
  field: string
}

function useFindings({ stepId, field }: At): Finding[] {
  return useBuilder().review.findings.filter(
    (each) => each.stepId === stepId && `${each.field}.`.startsWith(`${field}.`),
  )
}

/** For an input's `error`. */
export function useErrorAt(at: At): string | undefined {
  const errors = useFindings(at).filter(({ isError }) => isError)
  return errors.map(findingText).join(' ') || undefined
}

/** A field's warnings. With `exact` or `all`, also the errors that no input shows. */
export function Findings({ errors, ...at }: At & { errors?: 'exact' | 'all' }): ReactNode {
  const shown = useFindings(at).filter(
    ({ isError, field }) => !isError || errors === 'all' || (errors && field === at.field),
  )
  return [...new Map(shown.map((each) => [findingText(each), each]))].map(([text, { isError }]) => (
    <Notice key={text} tone={isError ? 'bad' : 'warn'} role="status">
      {text}
    </Notice>
  ))
}
