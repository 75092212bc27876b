import { Button, Stack, Text } from '@mantine/core'
import { IconArrowDown, IconArrowUp, IconPlus, IconTrash } from '@tabler/icons-react'
import { type ReactNode, use, useRef, useState } from 'react'
import { t } from '../texts/index.ts'
import { OwnFault, ReadOnly } from './inputs.tsx'
import { itemsOf, type Part } from './part.ts'
import { Control, Row, type Summary } from './row.tsx'

interface RowsProps<Item> {
  list: Part<Item[] | undefined>
  /** How a closed row reads. */
  summary: (item: Item) => Summary
  empty: string
  add: string
  blank: () => Item
  /** Whether their order matters. */
  ordered?: boolean
  wrong?: string
  children: (item: Part<Item>, isNew: boolean) => ReactNode
}

/** A list whose items each open into a form. */
export function Rows<Item>(props: RowsProps<Item>): ReactNode {
  const { list, ordered } = props
  const items = list.value ?? []
  const readOnly = use(ReadOnly)
  // Items have no identity of their own: even an id changes as its name is typed.
  const [first] = useState(items.length)
  const [keys, setKeys] = useState([...items.keys()])
  const nextKey = useRef(first)
  const adder = useRef<HTMLButtonElement>(null)
  /** Puts there the items of the places `from`. A place past the end gives a new one. */
  function splice(place: number, count: number, from: number[] = []): void {
    setKeys(keys.toSpliced(place, count, ...from.map((each) => keys[each] ?? nextKey.current++)))
    list.set(items.toSpliced(place, count, ...from.map((each) => items[each] ?? props.blank())))
  }
  const swap = (upper: number): void => splice(upper, 2, [upper + 1, upper])
  function remove(place: number): void {
    splice(place, 1)
    adder.current?.focus()
  }
  return (
    <Stack gap="xs">
      {items.length === 0 && (
        <Text size="sm" c="dimmed">
          {props.empty}
        </Text>
      )}
      {itemsOf<Item>(list).map((item, place) => {
        const key = keys[place] ?? place
        const words = props.summary(item.value)
        const name = words.title
        const controls = (
          <>
            {ordered && (
              <>
                <Control
                  icon={IconArrowUp}
                  label={t('row.up', { name })}
                  act={place > 0 && (() => swap(place - 1))}
                />
                <Control
                  icon={IconArrowDown}
                  label={t('row.down', { name })}
                  act={place < items.length - 1 && (() => swap(place))}
                />
              </>
            )}
            <Control icon={IconTrash} label={t('row.remove', { name })} act={() => remove(place)} />
          </>
        )
        return (
          <Row
            key={key}
            {...words}
            isNew={key >= first}
            faulty={item.faults.length > 0}
            controls={!readOnly && controls}
          >
            {props.children(item, key >= first)}
            <OwnFault part={item} />
          </Row>
        )
      })}
      <OwnFault part={list} wrong={props.wrong} />
      {!readOnly && (
        <Button
          ref={adder}
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<IconPlus size={14} aria-hidden />}
          onClick={() => splice(items.length, 0, [items.length])}
        >
          {props.add}
        </Button>
      )}
    </Stack>
  )
}
