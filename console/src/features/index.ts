import type { Feature } from '../shell/feature.ts'
import { capacity } from './capacity/index.ts'
import { channels } from './channels/index.ts'
import { demo } from './demo/index.ts'
import { documents } from './documents/index.ts'
import { dossiers } from './dossiers/index.ts'
import { effects } from './effects/index.ts'
import { guests } from './guests/index.ts'
import { imports } from './imports/index.ts'
import { inbox } from './inbox/index.ts'
import { journeys } from './journeys/index.ts'
import { overview } from './overview/index.ts'
import { pipelines } from './pipelines/index.ts'
import { properties } from './properties/index.ts'
import { runs } from './runs/index.ts'
import { settings } from './settings/index.ts'
import { sources } from './sources/index.ts'

/** In the order of the menu: overview, runs, effects, inbox, capacity, then the rest. */
// biome-ignore format: one line for each
export const features: Feature[] = [
  overview,
  runs,
  effects,
  inbox,
  capacity,
  properties,
  journeys,
  guests,
  imports,
  documents,
  dossiers,
  pipelines,
  settings,
  channels,
  sources,
  demo,
]
