import type { Feature } from '../shell/feature.ts'
import { inbox } from './inbox/index.ts'

/** In the order of the menu: overview, runs, effects, inbox, capacity, then the rest. */
// biome-ignore format: one line for each
export const features: Feature[] = [
  inbox,
]
