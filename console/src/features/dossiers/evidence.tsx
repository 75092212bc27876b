import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { TextLink, useGet } from '../../ui/index.ts'
import { formatValue } from '../documents/reading/values.ts'
import type { Names } from '../pipelines/names.ts'
import type { Held, Reason } from './data.ts'
import { t } from './texts/index.ts'

interface EvidenceProps {
  evidence: Reason['evidence'][number]
  outcome: Reason['outcome']
  documents: Held[]
  names: Names
}

/** A link to a field that a rule read, with its value where the rule was not met. */
export function Evidence({ evidence, outcome, documents, names }: EvidenceProps): ReactNode {
  const { document, version, section, type, field, code } = evidence
  const isUnmet = outcome === 'failed' || outcome === 'doubtful'
  const file = documents.find(({ id }) => id === document)?.name
  return (
    <div>
      {isUnmet && <Value {...{ evidence, names }} />}
      <TextLink
        to={['documents', document]}
        search={{ version: `${version}`, section, field }}
        display="inline-block"
        py={3}
      >
        {[names.field(`${type}.${field}`), file].filter(Boolean).join(' · ')}
      </TextLink>
      {isUnmet && code === 'passed' && ` · ${t('reasons.passes')}`}
    </div>
  )
}

/** A reason holds no values, so this reads one from the version that was judged. */
function Value({ evidence, names }: Pick<EvidenceProps, 'evidence' | 'names'>): ReactNode {
  const { document: id, version, section, type, field } = evidence
  const { data } = useGet(
    '/documents/{id}',
    { path: { id }, query: { version } },
    { pollMs: false },
  )
  const fields = data?.version === version && data.sections.find(({ id }) => id === section)?.fields
  if (!fields) return null
  const { value, currency, text } = fields[field] ?? {}
  const kind = names.types.find(({ id }) => id === type)?.fields?.find(({ id }) => id === field)
  return (
    <Text component="div" inherit mt={4} fw={600} c="var(--mantine-color-text)">
      {value ? formatValue(kind ?? { id: field }, value, currency) : (text ?? t('reasons.noValue'))}
    </Text>
  )
}
