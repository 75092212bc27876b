export interface History<Value> {
  past: Value[]
  present: Value
  future: Value[]
  /** What was last typed into, and when. */
  typing?: { field: string; atMs: number }
}

const MOST_KEPT = 200
const PAUSE_MS = 1500

export const startHistory = <Value>(present: Value): History<Value> => ({
  past: [],
  present,
  future: [],
})

/** Typing in one field with no pause is undone as a whole. */
export function record<Value>(
  { past, present, typing: last }: History<Value>,
  next: Value,
  typing?: History<Value>['typing'],
): History<Value> {
  const goesOn = typing && last?.field === typing.field && typing.atMs - last.atMs < PAUSE_MS
  const kept = goesOn ? past : [...past, present].slice(-MOST_KEPT)
  return { past: kept, present: next, future: [], typing }
}

export function undo<Value>(history: History<Value>): History<Value> {
  const { past, present, future } = history
  const previous = past.at(-1)
  if (previous === undefined) return history
  return { past: past.slice(0, -1), present: previous, future: [present, ...future] }
}

export function redo<Value>(history: History<Value>): History<Value> {
  const [next, ...future] = history.future
  if (next === undefined) return history
  return { past: [...history.past, history.present], present: next, future }
}
