import { Button, Divider, Group, Menu, Tabs } from '@mantine/core'
import { IconAlertCircle, IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { languageName } from '../../../properties/places.ts'
import { LIMITS } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { useBuilder } from '../context.ts'
import { Preview } from '../panels/preview.tsx'
import { t } from '../texts/index.ts'
import { ChannelField } from './channel.tsx'
import { languageOptions } from './inputs.tsx'
import { type GuestStep, MessageText, type Wording, wordingOf } from './message-text.tsx'
import { Choice, Editable, Findings, type FormProps, Hint } from './parts.tsx'
import { TemplateField } from './template-field.tsx'
import { TextHelp } from './text-help.tsx'

/** The tab of the text that goes to whoever has no translation. No language has this tag. */
const MAIN = '*'

export function MessageForm({ step, set }: FormProps<GuestStep>): ReactNode {
  const { journey, property, review, readOnly } = useBuilder()
  const main = journey.language ?? property.language
  const translations: Record<string, Wording> = step.translations ?? {}
  const tags = Object.keys(translations)
  const [chosen, setTab] = useState<string | null>(MAIN)
  const tab = tags.find((tag) => tag === chosen) ?? MAIN
  const wording: Wording = translations[tab] ?? step
  const prefixOf = (tag: string): string => (tag === MAIN ? '' : `translations.${tag}.`)
  const isWrong = (tag: string): boolean =>
    review.findings.some(
      ({ isError, stepId, field }) =>
        isError &&
        stepId === step.id &&
        (tag === MAIN
          ? /^(subject|body|template|variables)/.test(field)
          : field.startsWith(prefixOf(tag))),
    )

  function translate(tag: string, text: Wording | undefined): void {
    const all = Object.entries({ ...translations, [tag]: text }).filter(([, each]) => each)
    set({
      translations: all.length > 0 ? Object.fromEntries(all) : undefined,
    } as Partial<GuestStep>)
    setTab(tag)
  }

  return (
    <>
      <Tabs value={tab} onChange={setTab}>
        <Group gap={4} justify="space-between">
          <Tabs.List aria-label={t('message.languages')}>
            {[MAIN, ...tags].map((tag) => (
              <Tabs.Tab
                key={tag}
                value={tag}
                px="sm"
                rightSection={
                  isWrong(tag) && (
                    <IconAlertCircle size={14} color="var(--bad)" title={t('message.hasErrors')} />
                  )
                }
              >
                {languageName(tag === MAIN ? main : tag)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {!readOnly && tags.length < LIMITS.translations && (
            <Menu position="bottom-end">
              <Menu.Target>
                <Button
                  size="xs"
                  variant="default"
                  leftSection={<IconPlus size={14} aria-hidden />}
                >
                  {t('message.addLanguage')}
                </Button>
              </Menu.Target>
              <Menu.Dropdown mah={300} style={{ overflowY: 'auto' }}>
                {languageOptions()
                  .filter(({ value }) => value !== main && !tags.includes(value))
                  .map(({ value, label }) => (
                    <Menu.Item key={value} onClick={() => translate(value, wordingOf(step))}>
                      {label}
                    </Menu.Item>
                  ))}
              </Menu.Dropdown>
            </Menu>
          )}
        </Group>
        <Tabs.Panel key={tab} value={tab} pt="xs">
          <Editable>
            {tags.length > 0 && !readOnly && <Hint>{t('message.eachLanguage')}</Hint>}
            <TextHelp text={[wording.subject, wording.body].join(' ')} />
            <MessageText
              step={step}
              prefix={prefixOf(tab)}
              wording={wording}
              onChange={(fields) =>
                tab === MAIN ? set(fields) : translate(tab, { ...translations[tab], ...fields })
              }
            />
            {tab !== MAIN && !readOnly && (
              <Button
                size="xs"
                variant="default"
                w="fit-content"
                onClick={() => translate(tab, undefined)}
              >
                {t('message.removeLanguage')}
              </Button>
            )}
          </Editable>
        </Tabs.Panel>
      </Tabs>
      <Findings stepId={step.id} field="translations" errors="exact" />
      <Preview step={step} language={tab === MAIN ? main : tab} />
      <Divider />
      <Editable>
        <Choice
          label={t('message.purpose')}
          value={step.purpose ?? 'transactional'}
          options={(['transactional', 'marketing'] as const).map((value) => ({
            value,
            label: shared(`value.${value}`),
            description: t(`message.${value}Means`),
          }))}
          onChange={(purpose) => set({ purpose: purpose === 'marketing' ? purpose : undefined })}
        />
        <Findings stepId={step.id} field="purpose" errors="all" />
        {step.type === 'email' && (
          <TemplateField
            at={{ stepId: step.id, field: 'to' }}
            label={t('message.to')}
            description={t('message.toMeans')}
            only="property.variables."
            limit={254}
            value={step.to ?? ''}
            onChange={(to) => set({ to: to || undefined })}
          />
        )}
        <ChannelField step={step} onChange={(channel) => set({ channel })} />
      </Editable>
    </>
  )
}
