import type { UseQueryResult } from '@tanstack/react-query'
import { type Api, type Paged, type Schema, useGet, usePaged } from '../../ui/index.ts'

export type Task = Schema<'Task'>

export const TASK_STATUSES = ['open', 'decided', 'withdrawn', 'expired'] as const

export const useTasks = (status: Task['status']): Paged<Task> =>
  usePaged('/tasks', { query: { status } })

export const useTask = (id: string): UseQueryResult<Task> => useGet('/tasks/{id}', { path: { id } })

export const useOpenTaskCount = (): number | undefined =>
  useGet('/overview', { query: { period: '24h' } }).data?.attention.openTasks

export const useNextTask = (after: string): Task | undefined =>
  useGet('/tasks', { query: { status: 'open', limit: 2 } }).data?.items.find(
    ({ id }) => id !== after,
  )

export const decide = (api: Api, id: string, choice: string, note: string): Promise<Task> =>
  api.post('/tasks/{id}/decision', {
    path: { id },
    body: { choice, note: note.trim() || undefined },
  })
