import type { Location } from '../../database.ts'
import type { Figures, Resolution } from './round.ts'
import { SCENARIOS, type Scenario } from './scenarios.ts'
import { LOST, LOST_AFTER_SHIPPING, ORDERS } from './story.ts'

// Every line fits a terminal of 80 columns.

const INDENT = '     '
const BAR_WIDTH = 20

const figure = (value: number): string => value.toLocaleString('en-US')

export function introduction(location: Location | undefined): string[] {
  return [
    'A lost reply must not become a second shipment.',
    '',
    `Each round orders ${figure(ORDERS)} shipments over HTTP from a carrier on this machine.`,
    `${LOST} replies get lost. The carrier did make ${LOST_AFTER_SHIPPING.length} of those shipments, and the`,
    'sender cannot tell which.',
    '',
    `Opening ${databaseName(location)}...`,
  ]
}

// A URL is not shown: it may hold a password.
function databaseName(location: Location | undefined): string {
  if (!location) return 'the embedded database, in a temporary folder'
  const kind = typeof location === 'string' ? 'PostgreSQL' : 'your embedded database'
  return `${kind}, in a temporary schema`
}

export function heading(scenario: Scenario): string[] {
  const place = `${SCENARIOS.indexOf(scenario) + 1}/${SCENARIOS.length}`
  return ['', `${place}  ${scenario.title}`, INDENT + scenario.story]
}

export function progress(completed: number): string {
  const bar = '#'.repeat(Math.floor((completed / ORDERS) * BAR_WIDTH)).padEnd(BAR_WIDTH, '.')
  return `${INDENT}[${bar}] ${figure(completed)} of ${figure(ORDERS)} orders`
}

export function outcome({ lost, alone, resolutions, final }: Figures): string[] {
  const lines = [
    `${lost} replies lost: ${figure(alone.shipments)} shipments, ` +
      `${alone.duplicates} duplicates, ${alone.doubts} in doubt.`,
  ]
  if (resolutions.length > 0) {
    lines.push(
      ...new Set(resolutions.flatMap(({ why }) => why.split(/(?<=\.) /))),
      "The demo plays that person, and checks the carrier's books:",
      ...resolutions.map(resolutionLine),
      `Now ${figure(final.shipments)} shipments, ${final.duplicates} duplicates, ${final.doubts} in doubt.`,
    )
  }
  return lines.map((line) => INDENT + line)
}

function resolutionLine({ order, found }: Resolution): string {
  const [finding, action] = found
    ? [`found ${found}`, 'confirm']
    : ['not there', 'declareNotStarted, so it is sent again']
  return `  order ${String(order).padEnd(5)}${finding.padEnd(15)}-> ${action}`
}

export function table(results: ReadonlyMap<Scenario, Figures>): string[] {
  const header = [
    ['', '', '', 'Left in', 'After a'],
    ['Round', 'Shipments', 'Duplicates', 'doubt', 'person'],
  ]
  const body = [...results].map(([{ title }, { alone, final }]) => [
    title,
    ...[alone.shipments, alone.duplicates, alone.doubts].map(figure),
    alone.doubts > 0 ? figure(final.shipments) : '-',
  ])
  const width = (column: number): number =>
    Math.max(...[...header, ...body].map((row) => row[column]?.length ?? 0))
  const line = (row: string[]): string =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(width(at)) : cell.padStart(width(at)))).join('  ')
  const top = header.map(line)
  return [
    '',
    `${figure(ORDERS)} orders a round. Shipments are counted at the carrier.`,
    '',
    ...top,
    '-'.repeat(top[0]?.length ?? 0),
    ...body.map(line),
    '',
  ]
}

export const CONCLUSION = [
  'The plain retry reported success, and shipped some orders twice. Certeza',
  'shipped none twice: where it could not be sure, it said which, and waited.',
  'To do this in your own code, start from examples/shipments/main.ts.',
]
