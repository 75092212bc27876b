import { use } from 'react'
import { ServedFeatures, type TaskSubject } from '../../ui/index.ts'
import type { Task } from './data.ts'

/** What a task is about, if some feature knows. */
export function useSubjects(): (task: Task) => TaskSubject | undefined {
  const features = use(ServedFeatures)
  return (task) => features.map(({ subjectOf }) => subjectOf?.(task)).find(Boolean)
}
