import { ActionIcon, Group, Stack, Text, UnstyledButton } from '@mantine/core'
import { IconPencil } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { ActionButton, type Api, formatDate } from '../../../ui/index.ts'
import type { Correction } from '../data.ts'
import { t } from '../texts/index.ts'
import type { Choosing } from './choice.ts'
import { FieldForm } from './field-form.tsx'
import classes from './reading.module.css'
import { formatValue, isDoubtful, type Row, unmistakable } from './values.ts'

export type Save = (api: Api, correction: Correction) => Promise<unknown>

export function Signed(props: {
  deed: 'corrected' | 'accepted' | 'typeCorrected'
  by: { by: string; at: string } | undefined
}): ReactNode {
  if (!props.by) return null
  return (
    <Text size="xs" c="dimmed">
      {t(`signed.${props.deed}`, { by: props.by.by, date: formatDate(props.by.at) })}
    </Text>
  )
}

function Doubt(props: { row: Row; save: Save | undefined; onDone: () => void }): ReactNode {
  const { row, save, onDone } = props
  const { doubt = 'unclear', text, value, options = [], currency } = row.found ?? {}
  // The server would refuse an invalid value, so that one is not offered.
  const offered = options.length > 0 || !value || doubt === 'invalid' ? options : [value]
  return (
    <>
      <Text size="xs" c="var(--warn)">
        {t(`doubt.${doubt}`)} {text && t('onPage', { text })}
      </Text>
      <Group gap={6}>
        {offered.map((option) => {
          const words = formatValue(row.field, option, currency)
          const fields = { [row.field.id]: { value: unmistakable(row.field, option), currency } }
          return save ? (
            <ActionButton
              key={option}
              size="xs"
              maw="100%"
              act={(api) => save(api, { fields })}
              done={t('correct.done')}
              onDone={onDone}
            >
              {t('itIs', { value: words })}
            </ActionButton>
          ) : (
            options.length > 0 && (
              <Text key={option} size="xs" w="100%">
                {t('couldBe', { value: words })}
              </Text>
            )
          )
        })}
      </Group>
    </>
  )
}

interface FieldRowProps extends Choosing {
  row: Row
  /** Where to look for a field that was not found. */
  firstPage: number
  /** Left out where it cannot be corrected. */
  save: Save | undefined
}

export function FieldRow({ row, firstPage, save, choice, choose }: FieldRowProps): ReactNode {
  const { key, section, field, name, found, asked } = row
  const [editing, setEditing] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const chosen = choice?.row === key
  useEffect(() => {
    if (!chosen || choice.on !== 'pages') return
    button.current?.focus({ preventScroll: true })
    button.current?.scrollIntoView({ block: 'nearest' })
  }, [chosen, choice])
  const show = (): void =>
    choose({ on: 'fields', page: found?.page ?? firstPage, section, row: key })
  function close(): void {
    setEditing(false)
    button.current?.focus()
  }
  const doubtful = isDoubtful(row) || (asked && Boolean(found?.value))
  const absent = doubtful ? 'undecided' : found?.corrected ? 'noValue' : 'notFound'
  const noted = editing || doubtful || asked || found?.corrected || found?.accepted
  return (
    <li className={classes.row} data-chosen={chosen || undefined} data-asked={asked || undefined}>
      <Group gap={6} wrap="nowrap">
        <UnstyledButton
          ref={button}
          className={classes.field}
          aria-current={chosen || undefined}
          onClick={show}
        >
          <Text component="span" inherit c="dimmed">
            {name}
          </Text>{' '}
          {found?.value ? (
            <Text component="span" inherit fw={500}>
              {formatValue(field, found.value, found.currency)}
            </Text>
          ) : (
            <Text component="span" inherit c="dimmed" fs="italic">
              {t(absent)}
            </Text>
          )}
        </UnstyledButton>
        {save && (
          <ActionIcon
            variant="subtle"
            color="gray"
            c="dimmed"
            aria-label={t('correct.open', { name })}
            title={t('correct.open', { name })}
            onClick={() => {
              setEditing(true)
              show()
            }}
          >
            <IconPencil size={16} aria-hidden />
          </ActionIcon>
        )}
      </Group>
      {noted && (
        <Stack gap={6} pb={10} mt={-4}>
          {doubtful && <Doubt row={row} save={editing ? undefined : save} onDone={close} />}
          {asked && !doubtful && (
            <Text size="xs" c="var(--warn)">
              {t(save ? 'missing' : 'required')}
            </Text>
          )}
          <Signed deed="corrected" by={found?.corrected} />
          <Signed deed="accepted" by={found?.accepted} />
          {editing && save && <FieldForm row={row} save={save} onClose={close} />}
        </Stack>
      )}
    </li>
  )
}
