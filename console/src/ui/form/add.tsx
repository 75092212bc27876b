import { Button, Group, NativeSelect, TextInput } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { t } from '../texts/index.ts'
import { KINDS, type Kind } from './shape.ts'

export function AddButton(props: { onClick: () => void; children: string }): ReactNode {
  return (
    <Button
      variant="default"
      size="compact-sm"
      w="fit-content"
      leftSection={<IconPlus size={14} aria-hidden />}
      {...props}
    />
  )
}

export function KindSelect(props: {
  label: string
  value: Kind | undefined
  onChange: (kind: Kind) => void
}): ReactNode {
  const kinds = KINDS.map((kind) => ({ value: kind, label: t(`form.kind.${kind}`) }))
  return (
    <NativeSelect
      label={props.label}
      data={props.value ? kinds : [{ value: '', label: t('form.noValue') }, ...kinds]}
      value={props.value ?? ''}
      onChange={({ target }) => props.onChange(target.value as Kind)}
    />
  )
}

interface AddFieldProps {
  taken: string[]
  /** False where the schema has already said which kind it is. */
  askKind: boolean
  onAdd: (name: string, kind: Kind) => void
}

export function AddField({ taken, askKind, onAdd }: AddFieldProps): ReactNode {
  const [typed, setTyped] = useState<string>()
  const [kind, setKind] = useState<Kind>('string')
  if (typed === undefined) {
    return <AddButton onClick={() => setTyped('')}>{t('form.addField')}</AddButton>
  }
  const name = typed.trim()
  const usable = name !== '' && !taken.includes(name)
  function add(): void {
    if (!usable) return
    onAdd(name, kind)
    setTyped(undefined)
  }
  return (
    <Group gap="xs" align="flex-start">
      <TextInput
        autoFocus
        flex="1 1 8rem"
        label={t('form.fieldName')}
        value={typed}
        error={taken.includes(name) && t('form.taken')}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return
          // Enter adds the field. It must not send the form around it.
          event.preventDefault()
          add()
        }}
      />
      {askKind && <KindSelect label={t('form.fieldKind')} value={kind} onChange={setKind} />}
      <Button variant="default" mt={24} disabled={!usable} onClick={add}>
        {t('form.add')}
      </Button>
    </Group>
  )
}
