import { ActionIcon, Menu, useMantineColorScheme } from '@mantine/core'
import { type Icon, IconCheck, IconContrast, IconLanguage } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { chooseLanguage, LANGUAGES, useLanguage } from '../i18n/language.ts'
import { t } from './texts/index.ts'

interface ChoiceProps<Value extends string> {
  label: string
  icon: Icon
  options: Record<Value, string>
  value: Value
  onChange: (value: Value) => void
}

function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { label, icon: Sign, options, value, onChange } = props
  return (
    <Menu position="top" width={180}>
      <Menu.Target>
        <ActionIcon
          variant="subtle"
          color="gray"
          c="dimmed"
          size={30}
          aria-label={label}
          title={label}
        >
          <Sign size={17} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {(Object.keys(options) as Value[]).map((option) => (
          <Menu.Item
            key={option}
            onClick={() => onChange(option)}
            aria-current={option === value}
            rightSection={option === value && <IconCheck size={14} aria-hidden />}
          >
            {options[option]}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

export function Preferences(): ReactNode {
  const { colorScheme, setColorScheme } = useMantineColorScheme()
  const themes = { auto: t('theme.auto'), light: t('theme.light'), dark: t('theme.dark') }
  return (
    <>
      <Choice
        label={t('language')}
        icon={IconLanguage}
        options={LANGUAGES}
        value={useLanguage()}
        onChange={chooseLanguage}
      />
      <Choice
        label={t('theme.title')}
        icon={IconContrast}
        options={themes}
        value={colorScheme}
        onChange={setColorScheme}
      />
    </>
  )
}
