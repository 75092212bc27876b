import { Divider, Group, Stack, TextInput } from '@mantine/core'
import { IconArrowUp, IconTrash } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { allSteps } from '../../model/tree.ts'
import { LIMITS, type Step, type StepOf } from '../../model/types.ts'
import { t as shared } from '../../texts/index.ts'
import { letterOf } from '../../words.ts'
import { t } from '../texts/index.ts'
import { Conditions } from './conditions.tsx'
import { NumberField } from './inputs.tsx'
import { AddButton, Editable, Findings, type FormProps, Hint, IconButton } from './parts.tsx'

interface PathsProps<Branch> {
  stepId: string
  about: string
  branches: Branch[]
  least: number
  blank: Branch
  onChange: (branches: Branch[]) => void
  children: (branch: Branch, change: (fields: Partial<Branch>) => void, index: number) => ReactNode
}

function Paths<Branch extends { name?: string; steps: Step[] }>(
  props: PathsProps<Branch>,
): ReactNode {
  const { branches, onChange } = props
  return (
    <Editable>
      <Hint>{props.about}</Hint>
      {branches.map((branch, index) => {
        const title = shared('phrase.path', { letter: letterOf(index) })
        const change = (fields: object): void =>
          onChange(branches.with(index, { ...branch, ...fields }))
        const others = branches.toSpliced(index, 1)
        const count = allSteps(branch.steps).length
        return (
          <Stack key={title} gap="xs" role="group" aria-label={title}>
            <Divider />
            <Group gap={4} align="flex-end" wrap="nowrap">
              <TextInput
                flex={1}
                label={title}
                placeholder={t('fork.name')}
                maxLength={LIMITS.name}
                value={branch.name ?? ''}
                onChange={({ target }) => change({ name: target.value || undefined })}
              />
              {index > 0 && (
                <IconButton
                  label={t('fork.earlier')}
                  icon={IconArrowUp}
                  onClick={() => onChange(others.toSpliced(index - 1, 0, branch))}
                />
              )}
              {branches.length > props.least && (
                <IconButton
                  label={count > 0 ? t('fork.removeWith', { count }) : t('fork.remove')}
                  icon={IconTrash}
                  onClick={() => onChange(others)}
                />
              )}
            </Group>
            {props.children(branch, change, index)}
          </Stack>
        )
      })}
      <Divider />
      <Findings stepId={props.stepId} field="branches" errors="exact" />
      <AddButton
        label={t('fork.add')}
        disabled={branches.length >= LIMITS.branches}
        onClick={() => onChange([...branches, props.blank])}
      />
    </Editable>
  )
}

export function BranchForm({ step, set }: FormProps<StepOf<'branch'>>): ReactNode {
  return (
    <Paths
      stepId={step.id}
      about={t('fork.branchMeans')}
      branches={step.branches}
      least={1}
      blank={{ when: [], steps: [] }}
      onChange={(branches) => set({ branches })}
    >
      {({ when }, change, index) => (
        <Conditions
          at={{ stepId: step.id, field: `branches.${index}.when` }}
          value={when}
          onChange={(next) => change({ when: next })}
        />
      )}
    </Paths>
  )
}

export function SplitForm({ step, set }: FormProps<StepOf<'split'>>): ReactNode {
  const left = step.branches.reduce((rest, { percent }) => rest - percent, 100)
  return (
    <Paths
      stepId={step.id}
      about={t('fork.splitMeans')}
      branches={step.branches}
      least={2}
      blank={{ percent: Math.max(0, left), steps: [] }}
      onChange={(branches) => set({ branches })}
    >
      {({ percent }, change) => (
        <NumberField
          label={t('fork.share')}
          rightSection="%"
          min={0}
          max={100}
          value={percent}
          onChange={(next) => change({ percent: next })}
        />
      )}
    </Paths>
  )
}
