import { Button, Group, Stack, Text, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { locale, Problem, ProblemNotice, toast, useAction } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import { parseAmount, typedAmount } from './amount.ts'
import type { Save } from './field.tsx'
import { formatValue, isAmount, type Row, unmistakable } from './values.ts'

/** In the field's own row and not in a dialog, so that the page stays in sight. */
export function FieldForm(props: { row: Row; save: Save; onClose: () => void }): ReactNode {
  const { row, save, onClose } = props
  const { field, found, name } = row
  const type = field.type ?? 'text'
  const was = found?.value ?? ''
  const [typed, setTyped] = useState(isAmount(field) ? typedAmount(was, locale()) : was)
  const [code, setCode] = useState(found?.currency ?? '')
  const [tried, setTried] = useState<string>()
  const text = typed.trim()
  // The browser takes a year typed as "26" for the year 26.
  const written = type === 'date' && text.startsWith('0') ? undefined : text
  const value = text === '' ? null : isAmount(field) ? parseAmount(text, locale()) : written
  const currency = (type === 'money' && value && (code || found?.currency)) || undefined
  const { run, running, error } = useAction(
    (api) =>
      save(api, {
        fields: { [field.id]: { value: value ? unmistakable(field, value) : null, currency } },
      }),
    {
      onDone() {
        toast(t('correct.done'))
        onClose()
      },
    },
  )
  const refused = error instanceof Problem && error.code === 'invalid'
  return (
    <form
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
      onSubmit={(event) => {
        event.preventDefault()
        setTried(typed)
        if (value !== undefined) run()
      }}
    >
      <Stack gap="xs" pr={4}>
        <Group gap="xs" align="flex-start" wrap="nowrap">
          <TextInput
            autoFocus
            flex={1}
            label={t('correct.value', { name })}
            type={type === 'date' ? 'date' : 'text'}
            max={type === 'date' ? '9999-12-31' : undefined}
            maxLength={1000}
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            error={
              tried === typed &&
              !running &&
              (value === undefined || refused) &&
              t(`correct.invalid.${type}`)
            }
          />
          {type === 'money' && (
            <TextInput
              w="5rem"
              label={t('correct.currency')}
              title={t('correct.currencyForm')}
              pattern="[A-Z]{3}"
              maxLength={3}
              value={code}
              onChange={({ target }) => setCode(target.value.toUpperCase())}
            />
          )}
        </Group>
        <Text size="xs" c="dimmed">
          {value === null
            ? t('correct.empty')
            : value && t('correct.preview', { value: formatValue(field, value, currency) })}
        </Text>
        {!refused && <ProblemNotice error={error} />}
        <Group gap="xs">
          <Button type="submit" size="xs" loading={running}>
            {t('correct.submit')}
          </Button>
          <Button variant="default" size="xs" onClick={onClose}>
            {t('correct.cancel')}
          </Button>
        </Group>
      </Stack>
    </form>
  )
}
