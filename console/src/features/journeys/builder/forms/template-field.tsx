import { Box, Button, Group, Input, Menu, Textarea } from '@mantine/core'
import { IconBold, IconBraces, IconItalic, IconLink, IconList } from '@tabler/icons-react'
import { Fragment, type ReactNode, useId, useRef } from 'react'
import { flushSync } from 'react-dom'
import { fieldLabel } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { type At, Findings, IconButton, useErrorAt } from './parts.tsx'

const GROUPS = ['guest', 'reservation', 'property', 'event'] as const

const MARKS = [
  { name: 'bold', icon: IconBold, before: '**', after: '**' },
  { name: 'italic', icon: IconItalic, before: '*', after: '*' },
  { name: 'link', icon: IconLink, before: '[', after: '](https://)' },
  { name: 'list', icon: IconList, before: '\n- ', after: '' },
] as const

function VariableMenu(props: {
  field: string
  only?: string
  onPick: (liquid: string) => void
}): ReactNode {
  const { field, only = '', onPick } = props
  const offered = useBuilder().variables.filter(
    ({ name, type }) => type !== 'boolean' && name.startsWith(only),
  )
  if (offered.length === 0) return null
  const groupOf = (name: string): string => (name.includes('.') ? name : 'property.')
  return (
    <Menu position="bottom-end" returnFocus={false}>
      <Menu.Target>
        <Button
          size="compact-xs"
          h={26}
          variant="subtle"
          c="var(--accent)"
          aria-label={t('text.variableIn', { field })}
          leftSection={<IconBraces size={14} aria-hidden />}
        >
          {t('text.variable')}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={320} style={{ overflowY: 'auto' }}>
        {GROUPS.map((group) => {
          const items = offered.filter(({ name }) => groupOf(name).startsWith(`${group}.`))
          return (
            <Fragment key={group}>
              {items.length > 0 && <Menu.Label>{t(`group.${group}`)}</Menu.Label>}
              {items.map(({ name, insert }) => (
                <Menu.Item key={name} onClick={() => onPick(insert)}>
                  {fieldLabel(name)}
                </Menu.Item>
              ))}
            </Fragment>
          )
        })}
      </Menu.Dropdown>
    </Menu>
  )
}

interface TemplateFieldProps {
  at: At
  label: string
  description?: string
  /** With none, it holds one line. */
  rows?: number
  markdown?: boolean
  /** How the names of the variables that it may hold begin. */
  only?: string
  limit: number
  value: string
  onChange: (value: string) => void
}

/** A text that may hold variables, which are put in at the cursor. */
export function TemplateField(props: TemplateFieldProps): ReactNode {
  const { at, label, rows, limit, value, onChange } = props
  const { readOnly } = useBuilder()
  const id = useId()
  const input = useRef<HTMLTextAreaElement>(null)
  const wasFocused = useRef(false)
  const error = useErrorAt(at)

  /** `write` gets what is selected, and gives what goes before and after the cursor. */
  function put(write: (selected: string) => [string, string]): void {
    const field = input.current
    if (!field) return
    const start = wasFocused.current ? field.selectionStart : value.length
    const end = wasFocused.current ? field.selectionEnd : value.length
    const [before, after] = write(value.slice(start, end))
    flushSync(() => onChange(value.slice(0, start) + before + after + value.slice(end)))
    field.focus()
    field.setSelectionRange(start + before.length, start + before.length)
  }

  return (
    <>
      <Box>
        <Group gap={0} mih={28} wrap="nowrap">
          <Input.Label htmlFor={id} flex={1} fw={500}>
            {label}
          </Input.Label>
          {props.markdown &&
            !readOnly &&
            MARKS.map(({ name, icon, before, after }) => (
              <IconButton
                key={name}
                label={t(`text.${name}`)}
                icon={icon}
                onClick={() => put((selected) => [before + selected, after])}
              />
            ))}
          {!readOnly && (
            <VariableMenu
              field={label}
              only={props.only}
              onPick={(liquid) => put(() => [liquid, ''])}
            />
          )}
        </Group>
        <Textarea
          id={id}
          ref={input}
          autosize
          styles={{ input: { paddingBlock: 7 } }}
          minRows={rows ?? 1}
          maxRows={14}
          description={props.description}
          inputWrapperOrder={['input', 'error', 'description']}
          value={value}
          error={value.length > limit ? t('text.tooLong', { count: value.length - limit }) : error}
          onFocus={() => {
            wasFocused.current = true
          }}
          onKeyDown={(event) => !rows && event.key === 'Enter' && event.preventDefault()}
          onChange={({ target }) =>
            onChange(rows ? target.value : target.value.replace(/\n/g, ' '))
          }
        />
      </Box>
      <Findings {...at} />
    </>
  )
}
