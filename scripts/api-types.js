// Writes the console's types for the API, from the OpenAPI document of every route that is served.
import { writeFileSync } from 'node:fs'
import openapiTypes, { astToString } from 'openapi-typescript'
import { hotelRoutes } from '../src/cli/demo/hotels/routes.ts'
import { loanRoutes } from '../src/cli/demo/loans/routes.ts'
import { shopRoutes } from '../src/cli/demo/shop/routes.ts'
import { modules } from '../src/cli/modules.ts'
import { openApiDocument } from '../src/server/openapi.ts'
import { routesOf } from '../src/server/routes/index.ts'

// A request may leave out a field that has a default.
const options = { defaultNonNullable: false }
// No handler runs, so the demo's routes need none of its stand-ins.
const routes = [...routesOf(modules()), ...shopRoutes(), ...hotelRoutes(), ...loanRoutes()]
const types = await openapiTypes(openApiDocument(routes), options)
writeFileSync(new URL('../console/src/api/openapi.d.ts', import.meta.url), astToString(types))
