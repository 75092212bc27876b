import { ActionIcon, Anchor, Box, Button, Group, Stack, Text, Title } from '@mantine/core'
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react'
import { type ReactNode, useEffect, useId, useState } from 'react'
import { formatName, Notice, ValueView } from '../../../ui/index.ts'
import {
  correct,
  type Document,
  type DocumentType,
  isRead,
  type Section,
  typeName,
} from '../data.ts'
import { FailureNotice } from '../failure.tsx'
import { DocumentBadge } from '../status.tsx'
import { t } from '../texts/index.ts'
import type { Choosing } from './choice.ts'
import { FieldRow, type Save, Signed } from './field.tsx'
import classes from './reading.module.css'
import { type SectionDeed, SectionDialog, SectionMenu } from './section-actions.tsx'
import type { Row } from './values.ts'

interface SectionProps extends Choosing {
  document: Document
  section: Section
  types: DocumentType[]
  rows: Row[]
  editable: boolean
  /** Until the person says otherwise. */
  startsOpen: boolean
}

function Warnings({ section }: { section: Section }): ReactNode {
  return section.warnings.map(({ code, page = 0, step = '' }) => (
    <Notice key={`${code} ${page} ${step}`} tone={code === 'unreadable_page' ? 'warn' : 'neutral'}>
      {t(`warning.${code}`, { page, step })}
    </Notice>
  ))
}

export function SectionCard(props: SectionProps): ReactNode {
  const { document, section, types, rows, choice, choose } = props
  const { id, pages, status, type, error } = section
  const editable = props.editable && status !== 'processing'
  const heading = useId()
  const [toggled, setToggled] = useState<boolean>()
  const [deed, setDeed] = useState<SectionDeed>()
  const open = toggled ?? props.startsOpen
  useEffect(() => {
    if (choice?.section === id && choice.row) setToggled(true)
  }, [choice, id])
  const [first = 1, last = first] = [pages[0], pages.at(-1)]
  const span = first === last ? t('page', { page: first }) : t('pageRange', { first, last })
  const read = isRead(section)
  const name = type ? typeName(types, type) : t(read ? 'unclassified' : 'section')
  const label = `${name}, ${span.toLowerCase()}`
  const save: Save = (api, correction) => correct(api, document, id, correction)
  const canType = editable && types.length > 0
  const askType = section.questions.some(({ cause }) => cause === 'unclassified')
  const Chevron = open ? IconChevronDown : IconChevronRight
  return (
    <section className={classes.section} aria-label={label}>
      <Group gap={6} wrap="nowrap" align="flex-start" py={10} pl={8} pr={12}>
        <ActionIcon
          variant="subtle"
          color="gray"
          c="dimmed"
          size={22}
          aria-label={t('details')}
          aria-describedby={heading}
          aria-expanded={open}
          onClick={() => setToggled(!open)}
        >
          <Chevron size={16} aria-hidden />
        </ActionIcon>
        <Box flex={1} miw={0}>
          <Title order={2} id={heading}>
            {name}
          </Title>
          <Anchor
            component="button"
            size="xs"
            onClick={() => choose({ on: 'fields', page: first })}
          >
            {span}
          </Anchor>
          <Signed deed="typeCorrected" by={section.typeCorrected} />
        </Box>
        <Group gap={6} wrap="nowrap">
          <DocumentBadge status={status} />
          <SectionMenu {...{ section, label, editable, canType }} onChoose={setDeed} />
        </Group>
      </Group>
      {open && (
        <>
          <Stack gap="xs" className={classes.notes}>
            {error && <FailureNotice failure={error} />}
            {error && editable && (
              <Button variant="default" size="xs" mr="auto" onClick={() => setDeed('reread')}>
                {t('reread.open')}
              </Button>
            )}
            <Warnings section={section} />
            {read && (askType || !type) && (
              <Text size="sm" c={askType ? 'var(--warn)' : 'dimmed'}>
                {t(type ? 'doubtfulType' : types.length > 0 ? 'noType' : 'noTypes')}
              </Text>
            )}
            {read && (askType || !type) && canType && (
              <Button variant="default" size="xs" mr="auto" onClick={() => setDeed('retype')}>
                {t('retype.choose')}
              </Button>
            )}
            {Object.entries(section.data).map(([entry, value]) => (
              <div key={entry}>
                <Title order={3}>{formatName(entry)}</Title>
                <ValueView value={value} />
              </div>
            ))}
          </Stack>
          <ul className={classes.rows}>
            {rows.map((row) => (
              <FieldRow
                key={row.key}
                {...{ row, choice, choose }}
                firstPage={first}
                save={editable && read ? save : undefined}
              />
            ))}
          </ul>
        </>
      )}
      {deed && (
        <SectionDialog
          {...{ deed, document, section, types, label }}
          onClose={() => setDeed(undefined)}
        />
      )}
    </section>
  )
}
