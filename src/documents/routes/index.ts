import { Problem } from '../../server/http/problem.ts'
import type { Route } from '../../server/route.ts'
import { DocumentFault } from '../model/faults.ts'
import { catalogueRoutes } from './catalogue.ts'
import { changeRoutes } from './changes.ts'
import { contentRoutes } from './contents.ts'
import { pipelineRoutes } from './pipelines.ts'
import { readRoutes } from './reads.ts'
import { revisionRoutes } from './revisions.ts'
import { trialRoute } from './trials.ts'
import { uploadRoutes } from './uploads.ts'

export const documentRoutes: Route[] = [
  ...uploadRoutes,
  ...readRoutes,
  ...contentRoutes,
  ...revisionRoutes,
  ...changeRoutes,
  ...pipelineRoutes,
  ...catalogueRoutes,
  trialRoute,
].map(explaining)

/** A locked file or a missing blob is told by its cause, and not as an unexpected failure. */
function explaining(route: Route): Route {
  const handle = (input: never): Promise<unknown> =>
    route.handle(input).catch((error: unknown) => {
      if (!(error instanceof DocumentFault)) throw error
      const { code, message } = error
      throw new Problem('conflict', message, [{ field: '', code, message }])
    })
  return { ...route, handle } as Route
}
