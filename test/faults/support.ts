export const fixture = (name) => new URL(`fixtures/${name}.js`, import.meta.url)

/** What happened to the run as a whole, in order. */
export async function runEvents(engine, id) {
  const { items } = await engine.runs.history(id, { limit: 1000 })
  return items.filter(({ kind }) => kind === 'run').map(({ event }) => event)
}

/** Numbers from 0 to 1 that are the same for the same seed. */
export function seeded(seed) {
  let state = seed
  return () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
}

/** A witness's answer that never comes, for the first report of that name. */
export function hangFirst(name) {
  let hung = false
  return (report) => {
    if (report.name !== name || hung) return report.pid
    hung = true
    return new Promise(() => {})
  }
}
