import type { Figures } from './round.ts'
import type { Scenario } from './scenarios.ts'
import { LOST, LOST_AFTER_SHIPPING, ORDERS } from './story.ts'

/** One line for each measured figure that is not what the scenario promises. */
export function wrongFigures({ title, expected }: Scenario, figures: Figures): string[] {
  const { lost, lostButShipped, alone, final } = figures
  const comparisons: [what: string, measured: number, expected: number][] = [
    ['replies lost', lost, LOST],
    ['lost replies that were shipped', lostButShipped, LOST_AFTER_SHIPPING.length],
    ['shipments', alone.shipments, expected.shipments],
    ['duplicates', alone.duplicates, expected.duplicates],
    ['doubts', alone.doubts, expected.doubts],
    ['shipments in the end', final.shipments, ORDERS + expected.duplicates],
    ['orders never shipped', final.missing, 0],
    ['runs completed', final.completed, ORDERS],
  ]
  return comparisons
    .filter(([, measured, promised]) => measured !== promised)
    .map(([what, measured, promised]) => `${title}: ${what} ${measured}, expected ${promised}`)
}
