import { Anchor, Code, Stack, Text, TextInput } from '@mantine/core'
import { useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { ActionDialog, fieldError, formatList } from '../../../../ui/index.ts'
import { saveProperty } from '../../../properties/data.ts'
import { variableValue } from '../../../properties/form.ts'
import { LIMITS } from '../../model/types.ts'
import { worded } from '../../words.ts'
import { useBuilder } from '../context.ts'
import { t } from '../texts/index.ts'
import { Hint } from './parts.tsx'

const HOTEL_VARIABLE = /(?<=property\.variables\.)\p{L}[\p{L}\d_]*/gu

/** For whoever has never met a template: what its braces do, and what it would like to be told. */
export function TextHelp({ text }: { text: string }): ReactNode {
  const { property, readOnly } = useBuilder()
  const [filling, setFilling] = useState<string[]>()
  const unset = [...new Set(text.match(HOTEL_VARIABLE))].filter(
    (name) => !property.variables?.[name],
  )
  if (readOnly) return null
  return (
    <Stack gap={6}>
      {text.includes('{') && (
        <details>
          <Text component="summary" size="xs" c="var(--accent)" style={{ cursor: 'pointer' }}>
            {t('braces.title')}
          </Text>
          <Stack gap={4} mt={4}>
            <Hint>
              <Code>{'{{ … }}'}</Code> {t('braces.value')}
            </Hint>
            <Hint>
              <Code>{'{% if … %} … {% endif %}'}</Code> {t('braces.optional')}
            </Hint>
            <Hint>{t('braces.rest')}</Hint>
          </Stack>
        </details>
      )}
      {unset.length > 0 && (
        <Hint>
          {t('blanks.unset', {
            names: formatList(
              unset.map((name) => t('blanks.quoted', { name: worded('variable', name) })),
            ),
          })}{' '}
          <Anchor
            component="button"
            type="button"
            inherit
            underline="always"
            onClick={() => setFilling(unset)}
          >
            {t('blanks.open')}
          </Anchor>
        </Hint>
      )}
      {filling && <FillDialog names={filling} onClose={() => setFilling(undefined)} />}
    </Stack>
  )
}

function FillDialog({ names, onClose }: { names: string[]; onClose: () => void }): ReactNode {
  const { id, name: hotel } = useBuilder().property
  const cache = useQueryClient()
  const [typed, setTyped] = useState<Record<string, string>>({})
  const filled = Object.entries(typed)
    .filter(([, value]) => value.trim() !== '')
    .map(([name, value]) => [name, variableValue(name, value)])
  return (
    <ActionDialog
      title={t('blanks.title', { hotel })}
      submit={t('blanks.submit')}
      disabled={filled.length === 0}
      act={async (api) => {
        // Read afresh, since a save replaces all of the hotel's settings.
        const { id: _, ...settings } = await api.get('/properties/{id}', { path: { id } })
        const variables = { ...settings.variables, ...Object.fromEntries(filled) }
        return saveProperty(api, id, { ...settings, variables })
      }}
      onDone={() => cache.invalidateQueries({ queryKey: ['ask'] })}
      onClose={onClose}
    >
      {(error) => (
        <>
          <Text size="sm" c="dimmed">
            {t('blanks.means')}
          </Text>
          {names.map((name, place) => (
            <TextInput
              key={name}
              data-autofocus={place === 0 || undefined}
              label={worded('variable', name)}
              {...(name.endsWith('Url') && { inputMode: 'url', placeholder: 'https://' })}
              maxLength={LIMITS.url}
              value={typed[name] ?? ''}
              error={fieldError(error, `variables.${name}`)}
              onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
            />
          ))}
        </>
      )}
    </ActionDialog>
  )
}
