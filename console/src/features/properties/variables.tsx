import { ActionIcon, Autocomplete, Button, Group, Stack, Text, TextInput } from '@mantine/core'
import { IconPlus, IconTrash } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Card, fieldError } from '../../ui/index.ts'
import { useHotels } from './data.ts'
import { type FormProps, type VariableRow, variableFault } from './form.ts'
import { variableFrom } from './names.ts'
import { t } from './texts/index.ts'

export function Variables({ form, change, error }: FormProps): ReactNode {
  const rows = form.variables
  // A clone needs the same names as its original, so those of other hotels are offered.
  const elsewhere = new Set(useHotels().flatMap(({ variables }) => Object.keys(variables ?? {})))
  const offered = [...elsewhere].filter((name) => !rows.some((row) => row.name === name))
  const edit = (row: VariableRow, changes: Partial<VariableRow>): void =>
    change({ variables: rows.with(rows.indexOf(row), { ...row, ...changes }) })
  const blank = { key: (rows.at(-1)?.key ?? 0) + 1, name: '', value: '' }
  return (
    <Card title={t('variables.title')} description={t('variables.about')}>
      <Stack gap="sm">
        {rows.map((row) => {
          const fault = variableFault(row, rows)
          const name = variableFrom(row.name)
          return (
            <div key={row.key}>
              <Group gap="xs" align="flex-start" wrap="nowrap">
                <Group gap="xs" align="flex-start" flex={1}>
                  <Autocomplete
                    flex="1 1 10rem"
                    aria-label={t('variables.name')}
                    placeholder={t('variables.name')}
                    data={offered}
                    value={row.name}
                    onChange={(typed) => edit(row, { name: typed })}
                    error={fault && t(`variables.fault.${fault}`)}
                  />
                  <TextInput
                    flex="2 1 14rem"
                    aria-label={t('variables.value')}
                    placeholder={t('variables.value')}
                    value={row.value}
                    onChange={({ target }) => edit(row, { value: target.value })}
                    error={fieldError(error, `variables.${name}`)}
                  />
                </Group>
                <ActionIcon
                  variant="default"
                  size="input-sm"
                  aria-label={t('variables.remove', { name: row.name })}
                  onClick={() => change({ variables: rows.filter((other) => other !== row) })}
                >
                  <IconTrash size={16} aria-hidden />
                </ActionIcon>
              </Group>
              {name && !fault && (
                <Text size="xs" c="dimmed" mt={4}>
                  {t('variables.use')}{' '}
                  <code
                    style={{ display: 'inline-block' }}
                  >{`{{ property.variables.${name} }}`}</code>
                </Text>
              )}
            </div>
          )
        })}
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<IconPlus size={14} aria-hidden />}
          onClick={() => change({ variables: [...rows, blank] })}
        >
          {t('variables.add')}
        </Button>
      </Stack>
    </Card>
  )
}
