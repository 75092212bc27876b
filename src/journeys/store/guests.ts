import type { z } from 'zod'
import type { Rich } from '../../server/route.ts'
import type { Sql } from '../../store/database.ts'
import type { Conditions } from '../../store/page.ts'
import type { Guest, Reservation } from '../schemas/guests.ts'
import { noSuch } from './problems.ts'

/** Of the guest `g`. It holds for their address, under whichever id a hotel system sends it. */
export const UNSUBSCRIBED_AT = `coalesce(g.unsubscribed_at, (
  SELECT max(unsubscribed_at) FROM (
    SELECT tenant, unsubscribed_at FROM certeza.guests
    WHERE data->>'email' = g.data->>'email' AND unsubscribed_at IS NOT NULL OFFSET 0) same
  WHERE tenant = g.tenant))`

/** Of the row `of`, which has a tenant and a guest. */
export const guestName = (of: string): string =>
  `(SELECT nullif(concat_ws(' ', data->>'firstName', data->>'lastName'), '') FROM certeza.guests
    WHERE tenant = ${of}.tenant AND id = ${of}.guest) AS "guestName"`

export type ShownGuest = Rich<z.output<typeof Guest>> & { id: string }
export type ShownReservation = Rich<z.output<typeof Reservation>> & { id: string; property: string }

export async function findGuests(
  sql: Sql,
  where: Conditions,
  limit: number,
): Promise<ShownGuest[]> {
  const rows = await sql.rows<ShownGuest & { data: Partial<ShownGuest> }>(
    `SELECT id, data, ${UNSUBSCRIBED_AT} AS "unsubscribedAt", created_at AS "createdAt", updated_at AS "updatedAt"
     FROM certeza.guests g WHERE ${where} ORDER BY id LIMIT ${limit}`,
    where.values,
  )
  return rows.map(({ data, ...row }) => ({
    ...{ ...data, ...row },
    ...(row.unsubscribedAt && { consent: { ...data.consent, marketing: false } }),
  }))
}

export async function findReservations(
  sql: Sql,
  where: Conditions,
  limit: number | 'ALL',
): Promise<ShownReservation[]> {
  const rows = await sql.rows<ShownReservation & { data: object }>(
    `SELECT id, property, guest, ${guestName('r')}, data, updated_at AS "updatedAt"
     FROM certeza.reservations r WHERE ${where} ORDER BY property, id LIMIT ${limit}`,
    where.values,
  )
  return rows.map(({ data, ...row }) => ({ ...data, ...row }))
}

export async function setConsent(
  sql: Sql,
  tenant: string,
  id: string,
  consent: { marketing?: boolean; transactional?: boolean },
): Promise<void> {
  const [guest] = await sql.rows<{ email: string | null }>(
    `UPDATE certeza.guests SET updated_at = certeza.now(),
       data = data || jsonb_build_object('consent', coalesce(data->'consent', '{}') || $3::jsonb),
       stamps = stamps || (
         SELECT coalesce(jsonb_object_agg('consent.' || kind, greatest(certeza.ms(certeza.now()), (stamps->('consent.' || kind))::bigint)), '{}')
         FROM jsonb_object_keys($3::jsonb) kind),
       unsubscribed_at = CASE $3::jsonb->>'marketing' WHEN 'true' THEN NULL
                           WHEN 'false' THEN coalesce(unsubscribed_at, certeza.now()) ELSE unsubscribed_at END
     WHERE tenant = $1 AND id = $2 RETURNING data->>'email' AS email`,
    [tenant, id, JSON.stringify(consent)],
  )
  if (!guest) throw noSuch('guest', id)
  if (!consent.marketing) return
  await sql.rows(
    `UPDATE certeza.guests SET unsubscribed_at = NULL WHERE data->>'email' = $2 AND tenant = $1 AND unsubscribed_at IS NOT NULL`,
    [tenant, guest.email],
  )
}
