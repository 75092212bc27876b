import { Counter, Gauge, type Registry } from 'prom-client'

/** Names may be made at run time, such as a capacity's for each mail server. */
const MOST_NAMES = 200
const OTHER = '(other)'

/** One number, one for each value of a second label, or none. */
type Reading = number | [label: string, values: Record<string, number>] | null

/**
 * Gives a function that adds a metric with a series for each of these rows' names. Rows that meet
 * in one series add up; of times, the longest stands.
 */
export function family<Row>(
  registry: Registry,
  label: string,
  rows: Row[],
  nameOf: (row: Row) => string,
): (name: string, help: string, read: (row: Row) => Reading) => void {
  const kept = new Set([...new Set(rows.map(nameOf))].sort().slice(0, MOST_NAMES))
  return (name, help, read) => {
    const merge = name.endsWith('_seconds') ? Math.max : (a: number, b: number): number => a + b
    const series = new Map<string, number>()
    const labelNames = new Set([label])
    for (const row of rows) {
      const own = { [label]: kept.has(nameOf(row)) ? nameOf(row) : OTHER }
      for (const [more, value] of samplesOf(read(row))) {
        for (const second of Object.keys(more)) labelNames.add(second)
        const labels = JSON.stringify({ ...own, ...more })
        series.set(labels, merge(series.get(labels) ?? 0, value))
      }
    }
    const settings = {
      name: `certeza_${name}`,
      help,
      labelNames: [...labelNames],
      registers: [registry],
    }
    const metric = name.endsWith('_total') ? new Counter(settings) : new Gauge(settings)
    for (const [labels, value] of series) metric.inc(JSON.parse(labels), value)
  }
}

function samplesOf(reading: Reading): [labels: Record<string, string>, value: number][] {
  if (reading === null) return []
  if (typeof reading === 'number') return [[{}, reading]]
  const [label, values] = reading
  return Object.entries(values).map(([word, value]) => [{ [label]: word }, value])
}
