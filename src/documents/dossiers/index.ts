import type { Route } from '../../server/route.ts'
import { ownRoutes } from './routes/dossiers.ts'
import { requestRoutes } from './routes/requests.ts'
import { reviewRoutes } from './routes/reviews.ts'
import { typeRoutes } from './routes/types.ts'

export { dossierWorkflows } from './workflows.ts'

export const dossierRoutes: Route[] = [
  ...typeRoutes,
  ...ownRoutes,
  ...reviewRoutes,
  ...requestRoutes,
]
