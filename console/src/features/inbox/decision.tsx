import { Button, Group, Radio, Stack, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import {
  Allowed,
  Card,
  Facts,
  fieldError,
  NoteField,
  Notice,
  PlainLink,
  ProblemNotice,
  Time,
  toast,
  useAction,
} from '../../ui/index.ts'
import { choiceLabel } from './choices.ts'
import { decide, type Task, useNextTask } from './data.ts'
import { t } from './texts/index.ts'

/** The form while the task is open, and what became of it afterwards. */
export function Decision({ task }: { task: Task }): ReactNode {
  const [choice, setChoice] = useState<string | null>(null)
  const [note, setNote] = useState('')
  const [decided, setDecided] = useState(false)
  const { run, running, error } = useAction((api) => decide(api, task.id, choice ?? '', note), {
    onDone() {
      setDecided(true)
      toast(t('recorded'))
    },
  })
  if (task.status !== 'open') {
    const overtaken = choice !== null && !decided && !running
    // The answer may have been lost on its way back, so the record is what tells.
    const same = task.choice === choice && (task.note ?? '') === note.trim()
    return <Outcome task={task} overtaken={overtaken && !same} />
  }
  return (
    <Card title={t('yourDecision')} description={t('final')}>
      <Allowed needs="operator" explain>
        <form
          onSubmit={(event) => {
            event.preventDefault()
            run()
          }}
        >
          <Stack>
            <Radio.Group value={choice} onChange={setChoice} label={t('choices')}>
              <Stack gap="xs" mt={6}>
                {task.choices.map((each) => (
                  <Radio key={each} value={each} label={choiceLabel(each)} required />
                ))}
              </Stack>
            </Radio.Group>
            <NoteField
              description={null}
              value={note}
              onChange={setNote}
              error={fieldError(error, 'note')}
            />
            <ProblemNotice error={error} />
            <Button type="submit" loading={running}>
              {t('record')}
            </Button>
          </Stack>
        </form>
      </Allowed>
    </Card>
  )
}

function Outcome({ task, overtaken }: { task: Task; overtaken: boolean }): ReactNode {
  const next = useNextTask(task.id)
  return (
    <Card title={t('decision')}>
      <Stack>
        {overtaken && (
          <Notice tone="warn" role="alert" title={t('overtaken.title')}>
            {t('overtaken.next')}
          </Notice>
        )}
        <Text fw={600} size={task.choice ? 'lg' : 'md'}>
          {task.choice
            ? choiceLabel(task.choice)
            : t(task.status === 'expired' ? 'wasExpired' : 'wasWithdrawn')}
        </Text>
        <Facts
          facts={[
            { label: t('by'), value: task.by },
            { label: t('date'), value: task.at && <Time at={task.at} /> },
            {
              label: t('note'),
              value: task.note && (
                <Text inherit style={{ whiteSpace: 'pre-wrap' }}>
                  {task.note}
                </Text>
              ),
            },
          ]}
        />
        {next && (
          <Group>
            <Button component={PlainLink} to={['inbox', next.id]} variant="default">
              {t('next')}
            </Button>
          </Group>
        )}
      </Stack>
    </Card>
  )
}
