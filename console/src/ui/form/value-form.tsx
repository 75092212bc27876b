import { ActionIcon, Box, Fieldset, Group, Input, NativeSelect, Stack } from '@mantine/core'
import { IconX } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { formatName } from '../../i18n/format.ts'
import { fieldError } from '../problem.tsx'
import { t } from '../texts/index.ts'
import { AddButton, AddField, KindSelect } from './add.tsx'
import { ScalarField } from './scalar.tsx'
import * as shape from './shape.ts'

type Schema = shape.JsonSchema

interface ValueFormProps {
  /** Names the value where it is not an object, whose fields have names of their own. */
  label: string
  /** A JSON Schema. Without one, the form takes the shape of the value. */
  schema?: object | null
  /** Start with the value to be corrected, or with `blankOf(schema)`. */
  value: unknown
  onChange: (value: unknown) => void
  /** The last refusal, and where the value sits in the request, to mark the fields that it names. */
  error?: Error | null
  field?: string
}

interface FieldProps extends Required<Omit<ValueFormProps, 'schema'>> {
  schema: Schema
  root: Schema
  required: boolean
  top?: boolean
}

/** Edits any JSON value through ordinary fields. */
export function ValueForm({
  schema,
  error = null,
  field = '',
  ...rest
}: ValueFormProps): ReactNode {
  const root: Schema = schema ?? {}
  return <Field {...rest} {...{ root, error, field }} schema={root} required={false} top />
}

function Field(props: FieldProps): ReactNode {
  const { root, value, onChange } = props
  const variants = shape.variantsOf(props.schema, root)
  const [picked, setPicked] = useState(0)
  const chosen = variants[picked] ?? {}
  const schema = shape.variantFor([chosen, ...variants], value) ?? chosen
  const label = schema.title ?? props.label
  if (variants.length === 1) return <Shaped {...props} {...{ schema, label }} />
  const nameOf = (variant: Schema): string =>
    String(
      variant.title ??
        shape.tagsOf(variant)[0]?.[1] ??
        t(`form.kind.${shape.kindOfSchema(variant) ?? 'string'}`),
    )
  return (
    <Stack gap="xs">
      <NativeSelect
        label={t('form.variant', { name: props.label })}
        data={variants.map((variant, place) => ({ value: `${place}`, label: nameOf(variant) }))}
        value={variants.indexOf(schema)}
        onChange={({ target }) => {
          setPicked(Number(target.value))
          onChange(shape.blankOf(variants[Number(target.value)], root))
        }}
      />
      <Shaped {...props} {...{ schema, label }} />
    </Stack>
  )
}

function Shaped(props: FieldProps): ReactNode {
  const { schema, root, label, value, onChange, top } = props
  // A field that is emptied stays the kind that it was.
  const [was, setWas] = useState<shape.Kind>()
  const held = shape.kindOfValue(value)
  if (held && held !== was) setWas(held)
  const kind = held ?? shape.kindOfSchema(schema) ?? (schema.enum ? 'string' : was)
  const error = fieldError(props.error, props.field)
  if (!kind) {
    return <KindSelect label={label} value={kind} onChange={(to) => onChange(shape.emptyOf(to))} />
  }
  if (kind !== 'object' && kind !== 'array') return <ScalarField {...props} {...{ kind, error }} />
  if (!held && !top) {
    const start = (): void => onChange(shape.blankOf(schema, root) ?? shape.emptyOf(kind))
    return <AddButton onClick={start}>{t('form.addNamed', { name: label })}</AddButton>
  }
  const inside = (
    <Stack gap="sm">
      {schema.description && <Input.Description>{schema.description}</Input.Description>}
      {kind === 'object' ? <Properties {...props} /> : <Items {...props} />}
      {error && <Input.Error>{error}</Input.Error>}
    </Stack>
  )
  if (top && kind === 'object') return inside
  return (
    <Fieldset legend={label} p="sm" pt={6} bg="transparent" miw={0}>
      {inside}
    </Fieldset>
  )
}

const within = (field: string, key: string | number): string =>
  field ? `${field}.${key}` : `${key}`

function Properties({ schema, root, error, field, onChange, ...props }: FieldProps): ReactNode {
  const value = (props.value ?? {}) as Record<string, unknown>
  const { properties = {}, additionalProperties = !schema.properties } = schema
  const others = typeof additionalProperties === 'object' ? additionalProperties : {}
  const keys = [...new Set([...Object.keys(properties), ...Object.keys(value)])]
  const set = (key: string, to: unknown): void => onChange({ ...value, [key]: to })
  const remove = (key: string): void =>
    onChange(Object.fromEntries(Object.entries(value).filter(([each]) => each !== key)))
  return (
    <>
      {keys.map((key) => {
        const declared = shape.own(properties, key)
        const held = shape.own(value, key)
        // There is nothing to choose.
        if (declared && 'const' in declared && declared.const === held) return null
        const required = schema.required?.includes(key) ?? false
        const removable = !declared || (!required && typeof held === 'object' && held !== null)
        return (
          <Removable key={key} name={key} onRemove={removable ? () => remove(key) : undefined}>
            <Field
              {...{ root, error, required }}
              label={formatName(key)}
              schema={declared ?? others}
              field={within(field, key)}
              value={held}
              onChange={(to) => set(key, to)}
            />
          </Removable>
        )
      })}
      {additionalProperties && (
        <AddField
          taken={keys}
          askKind={!shape.kindOfSchema(others)}
          onAdd={(key, kind) =>
            set(
              key,
              shape.blankOf(others, root) ?? shape.emptyOf(shape.kindOfSchema(others) ?? kind),
            )
          }
        />
      )}
    </>
  )
}

function Items({ schema, root, error, field, label, onChange, ...props }: FieldProps): ReactNode {
  const items = (props.value ?? []) as unknown[]
  // Items have no identity, so each removal starts their fields afresh.
  const [removals, setRemovals] = useState(0)
  const fresh = (): unknown =>
    schema.items ? shape.blankOf(schema.items, root) : shape.emptied(items.at(-1))
  function remove(place: number): void {
    setRemovals(removals + 1)
    onChange(items.toSpliced(place, 1))
  }
  return (
    <>
      {items.map((item, place) => {
        const name = `${label} ${place + 1}`
        return (
          <Removable key={`${removals} ${name}`} name={name} onRemove={() => remove(place)}>
            <Field
              {...{ root, error }}
              required={Boolean(schema.items)}
              label={name}
              schema={schema.items ?? {}}
              field={within(field, place)}
              value={item}
              onChange={(to) => onChange(items.with(place, to))}
            />
          </Removable>
        )
      })}
      <AddButton onClick={() => onChange([...items, fresh()])}>{t('form.addItem')}</AddButton>
    </>
  )
}

function Removable(props: { name: string; onRemove?: () => void; children: ReactNode }): ReactNode {
  return (
    <Group gap={4} wrap="nowrap" align="flex-start">
      <Box flex={1} miw={0}>
        {props.children}
      </Box>
      {props.onRemove && (
        <ActionIcon
          variant="subtle"
          color="gray"
          c="dimmed"
          size={24}
          aria-label={t('form.remove', { name: props.name })}
          onClick={props.onRemove}
        >
          <IconX size={14} aria-hidden />
        </ActionIcon>
      )}
    </Group>
  )
}
