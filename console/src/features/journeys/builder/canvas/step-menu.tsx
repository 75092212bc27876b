import { ActionIcon, Menu } from '@mantine/core'
import {
  IconArrowDown,
  IconArrowsMove,
  IconArrowUp,
  IconCopy,
  IconDotsVertical,
  IconTrash,
} from '@tabler/icons-react'
import { type ReactNode, use, useRef } from 'react'
import { toast } from '../../../../ui/index.ts'
import { allSteps, placeOf } from '../../model/tree.ts'
import type { Step } from '../../model/types.ts'
import { stepLabel } from '../../words.ts'
import { newId, useBuilder, useSetSteps } from '../context.ts'
import { duplicateStep, moveStep, removeStep } from '../model/edits.ts'
import { t } from '../texts/index.ts'
import classes from './canvas.module.css'
import { Moving } from './moving.ts'

export function StepMenu({ step }: { step: Step }): ReactNode {
  const { steps } = useBuilder().journey
  const setSteps = useSetSteps()
  const [, startMoving] = use(Moving)
  const button = useRef<HTMLButtonElement>(null)
  const place = placeOf(steps, step.id)
  if (!place) return null
  const { slot, siblings } = place
  const name = stepLabel(step)
  const inner = allSteps([step]).length - 1
  const moveTo = (index: number): boolean => setSteps(moveStep(steps, step.id, { ...slot, index }))

  function remove(): void {
    // The keyboard goes on from the "+" before the step, which stays.
    const node = button.current?.closest('.react-flow__node')
    node?.previousElementSibling?.querySelector('button')?.focus()
    setSteps(removeStep(steps, step.id))
    toast(t('canvas.deleted', { name }))
  }

  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon
          ref={button}
          className={`${classes.menu} nopan`}
          variant="subtle"
          color="gray"
          aria-label={t('canvas.actions', { name })}
        >
          <IconDotsVertical size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          leftSection={<IconArrowUp size={16} />}
          disabled={slot.index === 0}
          onClick={() => moveTo(slot.index - 1)}
        >
          {t('canvas.up')}
        </Menu.Item>
        <Menu.Item
          leftSection={<IconArrowDown size={16} />}
          disabled={slot.index === siblings.length - 1}
          onClick={() => moveTo(slot.index + 2)}
        >
          {t('canvas.down')}
        </Menu.Item>
        <Menu.Item leftSection={<IconArrowsMove size={16} />} onClick={() => startMoving(step.id)}>
          {t('canvas.move')}
        </Menu.Item>
        <Menu.Item
          leftSection={<IconCopy size={16} />}
          onClick={() => setSteps(duplicateStep(steps, step.id, newId))}
        >
          {t('canvas.duplicate')}
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item c="var(--bad)" leftSection={<IconTrash size={16} />} onClick={remove}>
          {inner > 0 ? t('canvas.deleteWith', { count: inner }) : t('canvas.delete')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
