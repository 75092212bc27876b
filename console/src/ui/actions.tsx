import { Button, type ButtonProps, Group, Modal, type ModalProps, Stack, Text } from '@mantine/core'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useAction } from '../api/action.ts'
import type { Api } from '../api/client.ts'
import { Problem } from '../api/problem.ts'
import { type Need, useCan } from '../api/session.ts'
import { toast } from './notice.tsx'
import { ProblemNotice, toastProblem } from './problem.tsx'
import { t } from './texts/index.ts'

interface Doing<Result> {
  act: (api: Api) => Promise<Result>
  /** Said in passing once it is done. */
  done?: string
  onDone?: (result: Result) => void
}

/** Open for as long as it is drawn. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const [opener] = useState(document.activeElement)
  useEffect(() => () => (opener as HTMLElement | null)?.focus(), [opener])
  const clicked = useRef(false)
  return (
    <Modal
      // The double click that opened it may end on one of its buttons, before anything was read.
      onClickCapture={(event) => {
        clicked.current ||= event.detail < 2
        if (clicked.current) return
        event.preventDefault()
        event.stopPropagation()
      }}
      opened
      radius={12}
      padding="lg"
      overlayProps={{ backgroundOpacity: 0.45 }}
      // The second click of a double click lands outside, and a slip must not lose what was typed.
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': t('close') }}
      {...props}
    />
  )
}

interface ActionDialogProps<Result> extends Doing<Result> {
  title: string
  /** The button's words, which say what it does. */
  submit: string
  danger?: boolean
  disabled?: boolean
  size?: ModalProps['size']
  /** Once done, for entering one thing after another. */
  staysOpen?: boolean
  onClose: () => void
  /** Words for a refusal that this form knows better than the usual notice does. */
  explain?: (problem: Problem) => ReactNode
  /** As a function, it gets the last error, for `fieldError`. */
  children?: ReactNode | ((error: Error | null) => ReactNode)
}

/** A form that does one thing, once. Draw it only while it is open. */
export function ActionDialog<Result>(props: ActionDialogProps<Result>): ReactNode {
  const { title, submit, danger, disabled, size, onClose, children } = props
  const { run, running, error } = useAction(props.act, {
    onDone(result) {
      if (!props.staysOpen) onClose()
      if (props.done) toast(props.done)
      props.onDone?.(result)
    },
  })
  const conflict = error instanceof Problem && error.status === 409
  return (
    <Dialog title={title} size={size} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          run()
        }}
      >
        <Stack gap="md">
          {typeof children === 'function' ? children(error) : children}
          {(error instanceof Problem && props.explain?.(error)) || <ProblemNotice error={error} />}
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t(conflict ? 'close' : 'goBack')}
            </Button>
            <Button
              type="submit"
              color={danger ? 'red' : undefined}
              disabled={disabled}
              loading={running}
            >
              {submit}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  )
}

/** For what is harmless enough to need no dialog. */
export function ActionButton<Result>(props: Doing<Result> & ButtonProps): ReactNode {
  const { act, done, onDone, ...button } = props
  const { run, running } = useAction(act, {
    onDone(result) {
      if (done) toast(done)
      onDone?.(result)
    },
    onError: toastProblem,
  })
  return (
    <Button
      variant="default"
      {...button}
      loading={running}
      // A quick server has answered the first click of a double click before the second comes.
      onClick={({ detail }) => detail < 2 && run()}
    />
  )
}

/** Shows its children to a role that may use them. Others see nothing, or with `explain`, why. */
export function Allowed(props: { needs: Need; explain?: boolean; children: ReactNode }): ReactNode {
  if (useCan(props.needs)) return props.children
  return (
    props.explain && (
      <Text size="sm" c="dimmed">
        {t('needsRole', { role: t(`role.${props.needs}`) })}
      </Text>
    )
  )
}
