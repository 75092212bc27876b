import { Menu, Text, UnstyledButton } from '@mantine/core'
import { IconArrowDown, IconPlus } from '@tabler/icons-react'
import { type ReactNode, use } from 'react'
import { findStep, type Slot } from '../../model/tree.ts'
import type { Step } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { pathLabel, stepLabel } from '../../words.ts'
import { newId, useBuilder, useSelection, useSetSteps } from '../context.ts'
import { LOOKS } from '../looks.ts'
import { blankStep, canMove, insertStep, moveStep, STEP_TYPES } from '../model/edits.ts'
import { t } from '../texts/index.ts'
import classes from './canvas.module.css'
import { Moving } from './moving.ts'

function placeText(steps: Step[], { parent, path = '' }: Slot, after?: Step): string {
  if (after) return t('canvas.after', { name: stepLabel(after) })
  const fork = findStep(steps, parent)
  return fork ? t('canvas.inPath', { name: pathLabel(fork, path) }) : t('canvas.atStart')
}

/** The "+" on a line. While a step is being moved, it is a place to put it. */
export function SlotButton({ slot, after }: { slot: Slot; after?: Step }): ReactNode {
  const { journey, readOnly } = useBuilder()
  const { steps } = journey
  const setSteps = useSetSteps()
  const [, select] = useSelection()
  const [moving, setMoving] = use(Moving)
  const place = placeText(steps, slot, after)

  function add(type: Step['type']): void {
    const step = blankStep(type, newId(type))
    if (setSteps(insertStep(steps, slot, step))) select({ step: step.id })
  }

  if (readOnly || (moving && !canMove(steps, moving, slot))) {
    return <div className={classes.through} />
  }
  if (moving) {
    return (
      <UnstyledButton
        className={`${classes.add} nopan`}
        data-target
        aria-label={t('canvas.moveHere', { place })}
        onClick={() => setSteps(moveStep(steps, moving, slot)) && setMoving(undefined)}
      >
        <IconArrowDown size={15} aria-hidden />
      </UnstyledButton>
    )
  }
  return (
    <Menu position="right" middlewares={{ flip: true, shift: { crossAxis: true, padding: 8 } }}>
      <Menu.Target>
        <UnstyledButton className={`${classes.add} nopan`} aria-label={t('canvas.add', { place })}>
          <IconPlus size={15} aria-hidden />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {STEP_TYPES.map((type) => {
          const { icon: Sign, tone } = LOOKS[type]
          return (
            <Menu.Item
              key={type}
              leftSection={<Sign size={18} color={`var(--${tone})`} aria-hidden />}
              onClick={() => add(type)}
            >
              <Text size="sm" fw={500}>
                {shared(`type.${type}`)}
              </Text>
              <Text size="xs" c="dimmed">
                {t(`typeMeans.${type}`)}
              </Text>
            </Menu.Item>
          )
        })}
      </Menu.Dropdown>
    </Menu>
  )
}
