import { READERS } from '../../../server/access/roles.ts'
import { Problem } from '../../../server/http/problem.ts'
import { type Route, route } from '../../../server/route.ts'
import { make, SPARES } from './samples.ts'

export function loanRoutes(): Route[] {
  const made = new Map<string, Promise<Buffer>>()
  return [
    route({
      id: 'downloadDemoFile',
      internal: true,
      method: 'get',
      path: '/demo/files/{id}',
      summary: `Download a sample file to upload: ${Object.keys(SPARES).join(', ')}`,
      roles: READERS,
      response: 'application/octet-stream',
      async handle({ params: { id } }) {
        const sample = new Map(Object.entries(SPARES)).get(id)
        if (!sample) throw new Problem('not_found', 'The demo has no such sample file.')
        const bytes = made.get(id) ?? make(sample)
        made.set(id, bytes)
        bytes.catch(() => made.delete(id))
        const headers = {
          'content-type': 'application/octet-stream',
          'content-disposition': `attachment; filename="${sample.name}"`,
        }
        return new Response(new Uint8Array(await bytes), { headers })
      },
    }),
  ]
}
