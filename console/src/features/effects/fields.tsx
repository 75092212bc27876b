import { Box, Grid, Input, Text, TextInput } from '@mantine/core'
import type { ReactNode } from 'react'
import { ErrorText, fieldError, Loading, ValueForm } from '../../ui/index.ts'
import type { Effect } from './data.ts'
import type { ResultForm } from './result-form.ts'
import { situationOf } from './situation.ts'
import { t } from './texts/index.ts'

interface Editing {
  value: unknown
  error: Error | null
  onChange: (value: unknown) => void
}

interface ProofProps extends Editing {
  form: ResultForm | undefined
  reference: string
  onReference: (reference: string) => void
}

export function ProofFields({ form, reference, onReference, ...editing }: ProofProps): ReactNode {
  return (
    <>
      <TextInput
        data-autofocus
        label={t('referenceField.label')}
        description={t('referenceField.help')}
        maxLength={1000}
        value={reference}
        error={fieldError(editing.error, 'reference')}
        onChange={({ target }) => onReference(target.value)}
      />
      <div>
        <Input.Label labelElement="div">{t('result')}</Input.Label>
        {form && <Input.Description>{t(`resultHelp.${form.from}`)}</Input.Description>}
        <Box mt="xs" pl="sm" style={{ borderLeft: '2px solid var(--line)' }}>
          {form ? (
            <ValueForm label={t('value')} field="result" schema={form.schema} {...editing} />
          ) : (
            <Loading />
          )}
        </Box>
      </div>
    </>
  )
}

export function CorrectionFields({ seen, ...editing }: Editing & { seen: Effect }): ReactNode {
  return (
    <Grid>
      <Grid.Col span={{ base: 12, sm: 5 }} miw={0}>
        <Input.Label labelElement="div">
          {t(situationOf(seen) === 'rejected' ? 'theirReason' : 'lastError')}
        </Input.Label>
        {seen.error ? <ErrorText error={seen.error} /> : <Text size="sm">{t('noReason')}</Text>}
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 7 }} miw={0}>
        <ValueForm label={t('input')} field="input" {...editing} />
      </Grid.Col>
    </Grid>
  )
}
