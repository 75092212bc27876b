import { type Route, rootRoute } from '../../server/route.ts'
import { UNSUBSCRIBED_AT } from '../store/guests.ts'
import { unsubscribePage } from './unsubscribe-page.ts'

/** An enrollment's id, and then its guest's secret. */
const TOKEN = /^([\da-f]{32})([\da-f]{32})$/

interface Holder {
  tenant: string
  id: string
  hotel: string
  language: string | null
  hotelLanguage: string
  isDone: boolean
}

// Mail scanners follow every link, so only a POST may change anything (RFC 8058).
export const unsubscribeRoutes: Route[] = (['get', 'post'] as const).map((method) =>
  rootRoute({
    id: method === 'get' ? 'showUnsubscribe' : 'unsubscribe',
    method,
    path: '/unsubscribe/{token}',
    summary:
      method === 'get' ? 'Ask a guest whether to unsubscribe' : "End a guest's marketing messages",
    response: 'text/html',
    async handle({ host: { database }, params, raw }) {
      const [, enrollment = null, secret = null] = TOKEN.exec(params.token) ?? []
      // The link still serves a guest whose reservation has since gone to another.
      const [guest] = await database.read<Holder>(
        `SELECT g.tenant, g.id, g.data->>'language' AS language, ${UNSUBSCRIBED_AT} IS NOT NULL AS "isDone",
                p.settings->>'name' AS hotel, p.settings->>'language' AS "hotelLanguage"
         FROM certeza.enrollments e JOIN certeza.guests g ON g.tenant = e.tenant AND g.id = ANY (e.guest || ARRAY(
             SELECT guest FROM certeza.guest_events WHERE reservation = e.reservation AND tenant = e.tenant AND property = e.property))
           JOIN certeza.properties p ON p.tenant = e.tenant AND p.id = e.property
         WHERE e.id = $1 AND g.token = $2`,
        [enrollment, secret],
      )
      if (!guest)
        return unsubscribePage('gone', raw.headers.get('accept-language')?.split(',') ?? [])
      if (method === 'post') {
        await database.read(
          'UPDATE certeza.guests SET unsubscribed_at = coalesce(unsubscribed_at, certeza.now()) WHERE tenant = $1 AND id = $2',
          [guest.tenant, guest.id],
        )
      }
      const stage = method === 'post' || guest.isDone ? 'done' : 'ask'
      return unsubscribePage(stage, [guest.language ?? guest.hotelLanguage], guest.hotel)
    },
  }),
)
