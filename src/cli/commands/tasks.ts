import { type Command, Option } from 'commander'
import { TASK_STATUSES } from '../../engine/tasks/status.ts'
import type { Task as EngineTask } from '../../index.ts'
import { actCommand, answer, apiCommand, apiOf, list, listCommand } from '../api/command.ts'
import { type Column, facts, time, value, type Wire } from '../views/layout.ts'

type Task = Wire<EngineTask>

const COLUMNS: Column<Task>[] = [
  ['id', (task) => task.id],
  ['status', (task) => task.status],
  ['created', (task) => time(task.createdAt)],
  ['choice', (task) => task.choice ?? task.choices.join(' | ')],
  ['by', (task) => task.by],
  ['title', (task) => task.title],
]

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('list and decide what waits for a person')

  listCommand(tasks, 'list', 'list tasks, newest first')
    .addOption(new Option('--status <status>', 'with this status').choices(TASK_STATUSES))
    .option('--run <id>', 'of this run')
    .action((flags) => list(flags, ['tasks'], { status: flags.status, runId: flags.run }, COLUMNS))

  apiCommand(tasks, 'show <id>', 'show a task and its choices').action(async (id, flags) =>
    answer(flags, await apiOf(flags).get<Task>(['tasks', id]), taskView),
  )

  actCommand(tasks, 'decide <id> <choice>', "decide a task, in your key's name")
    .option('--note <text>', 'why')
    .action(async (id, choice, flags) => {
      const body = { choice, note: flags.note }
      answer(flags, await apiOf(flags).post<Task>(['tasks', id, 'decision'], body), taskView)
    })
}

function taskView(task: Task): string[] {
  return facts({
    Task: task.id,
    Title: task.title,
    Status: task.status,
    Choices: task.choices.join(' | '),
    Choice: task.choice,
    By: task.by,
    Note: task.note,
    Run: `${task.runId}, step ${task.step}`,
    Created: time(task.createdAt),
    Expires: time(task.expiresAt),
    Closed: time(task.at),
    Payload: value(task.payload),
  })
}
