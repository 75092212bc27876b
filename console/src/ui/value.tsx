import { Anchor, Box, Group, Text } from '@mantine/core'
import { Fragment, type ReactNode, useState } from 'react'
import { formatName } from '../i18n/format.ts'
import { CopyButton } from './copy.tsx'
import { t } from './texts/index.ts'
import { Time } from './time.tsx'
import classes from './ui.module.css'

const FIRST_ENTRIES = 20
const MORE_ENTRIES = 200
const FIRST_CHARACTERS = 600
const OPEN_DEPTH = 4
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/

export interface Fact {
  label: string
  value: ReactNode
  /** Below its label, not beside it. */
  wide?: boolean
}

/** Labelled values. One that is null, undefined or false is left out. */
export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  return (
    <dl className={classes.facts}>
      {facts.map(
        ({ label, value, wide }, place) =>
          (value ?? false) !== false && (
            <Fragment key={place}>
              <dt data-wide={wide || undefined}>{label}</dt>
              <dd data-wide={wide || undefined}>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}

/** Any JSON value, laid out for reading. Long and deep ones unfold on request. */
export function ValueView({ value }: { value: unknown }): ReactNode {
  return (
    <Group align="flex-start" gap="xs" wrap="nowrap">
      <Box flex={1} miw={0} fz="sm">
        <Value value={value} depth={0} />
      </Box>
      {isFilled(value) && (
        <CopyButton value={JSON.stringify(value, null, 2)} label={t('value.copy')} />
      )}
    </Group>
  )
}

const isFilled = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0

function Value({ value, depth }: { value: unknown; depth: number }): ReactNode {
  if (isFilled(value)) return <Entries value={value} depth={depth} />
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no')
  // As written: a number may be a postcode or a year.
  if (typeof value === 'number') return String(value)
  if (typeof value === 'string' && value !== '') {
    return INSTANT.test(value) && Date.parse(value) ? (
      <Time at={value} />
    ) : (
      <LongText text={value} />
    )
  }
  return (
    <Text span inherit c="dimmed">
      {t(value === null || value === undefined ? 'value.none' : 'value.empty')}
    </Text>
  )
}

function Entries({ value, depth }: { value: object; depth: number }): ReactNode {
  const [shown, setShown] = useState(depth < OPEN_DEPTH ? FIRST_ENTRIES : 0)
  const entries = Object.entries(value)
  const facts = entries.slice(0, shown).map(([key, each], place) => ({
    label: Array.isArray(value) ? `${place + 1}` : formatName(key),
    value: <Value value={each} depth={depth + 1} />,
    wide: isFilled(each) && !Array.isArray(value),
  }))
  const hidden = entries.length - shown
  return (
    <>
      {facts.length > 0 && <Facts facts={facts} />}
      {hidden > 0 && (
        <More onClick={() => setShown(shown + MORE_ENTRIES)}>
          {t('value.more', { count: Math.min(hidden, MORE_ENTRIES) })}
        </More>
      )}
    </>
  )
}

function LongText({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false)
  const cut = !whole && text.length > FIRST_CHARACTERS
  return (
    <span className={classes.text}>
      {cut ? `${text.slice(0, FIRST_CHARACTERS)}… ` : text}
      {cut && <More onClick={() => setWhole(true)}>{t('value.all')}</More>}
    </span>
  )
}

function More(props: { onClick: () => void; children: string }): ReactNode {
  return <Anchor component="button" type="button" inherit {...props} />
}
