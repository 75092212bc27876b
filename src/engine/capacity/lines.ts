import { Batcher } from '../../store/batcher.ts'
import type { Database, Sql } from '../../store/database.ts'
import { routine } from '../../store/routine.ts'
import { type Capacity, isDeclared } from './definition.ts'
import { type Move, type Ticket, takeTurn } from './turn.ts'

const renewTickets = routine<{ leaseMs: number; tickets: Ticket[] }>(
  'renew_tickets',
  `DECLARE m record;
   BEGIN
     FOR m IN SELECT * FROM jsonb_to_recordset(p->'tickets') tickets (job uuid, step text, token uuid) LOOP
       UPDATE certeza.capacity_tickets SET expires_at = certeza.now() + (p->'leaseMs')::int * interval '1 millisecond'
       WHERE (job_id, step) = (
         SELECT job_id, step FROM certeza.capacity_tickets
         WHERE job_id = m.job AND step = m.step AND token = m.token AND state = 'inside' FOR UPDATE SKIP LOCKED);
     END LOOP;
     RETURN NULL;
   END`,
)

type Request = { limits?: Capacity; move?: Move }

/** One worker's dealings with every capacity's line. */
export class Lines {
  readonly #database: Database
  readonly #leaseMs: number
  readonly #expect: (inMs: number) => void
  readonly #turns = new Map<string, Batcher<Request, boolean>>()
  readonly #inside = new Map<string, Ticket>()
  #renewedAt = 0

  constructor(database: Database, leaseMs: number, expect: (inMs: number) => void) {
    this.#database = database
    this.#leaseMs = leaseMs
    this.#expect = expect
  }

  /** False if it must wait; its job gets a message when it is worth asking again. */
  async enter(limits: Capacity, ticket: Ticket): Promise<boolean> {
    const admitted = await this.#ask(limits.name, { limits, move: { ...ticket, move: 'enter' } })
    if (admitted) this.#inside.set(ticket.token, ticket)
    return admitted
  }

  /** With `holdMs`, the provider had no room: the line stops and the ticket keeps its place. */
  async leave(limits: Capacity, ticket: Ticket, holdMs?: number): Promise<void> {
    const leaving = this.#inside.delete(ticket.token) ? 'leave' : 'withdraw'
    const move: Move =
      holdMs === undefined ? { ...ticket, move: leaving } : { ...ticket, move: 'refused', holdMs }
    await this.#ask(limits.name, { limits, move })
  }

  async declare(limits: Capacity): Promise<void> {
    await this.#ask(limits.name, { limits })
  }

  async advance(name: string): Promise<void> {
    await this.#ask(name, {})
  }

  async renew(): Promise<void> {
    const now = performance.now()
    if (this.#inside.size === 0 || now - this.#renewedAt < this.#leaseMs / 4) return
    const tickets = [...this.#inside.values()]
    await this.#database.call(renewTickets, { leaseMs: this.#leaseMs, tickets })
    this.#renewedAt = now
  }

  #ask(name: string, request: Request): Promise<boolean> {
    let turns = this.#turns.get(name)
    if (!turns) {
      turns = new Batcher(this.#database, { flush: (requests) => this.#turn(name, requests) })
      this.#turns.set(name, turns)
    }
    return turns.add(request)
  }

  async #turn(name: string, requests: Request[]): Promise<boolean[]> {
    const given = requests.flatMap(({ limits }) => limits ?? [])
    const declared = given.filter(isDeclared).at(-1)
    const { admitted, woken, dueInMs } = await this.#database.call(takeTurn, {
      name,
      limits: declared ?? given.at(-1),
      declared: declared !== undefined,
      leaseMs: this.#leaseMs,
      moves: requests.flatMap(({ move }) => move ?? []),
    })
    if (woken.length > 0) this.#database.hint('wake', woken)
    if (dueInMs !== null) this.#expect(dueInMs)
    const tokens = new Set(admitted)
    return requests.map(({ move }) => move !== undefined && tokens.has(move.token))
  }
}

/** Takes jobs out of every line. One that is inside keeps its slot until its code has stopped. */
export async function dropTickets(sql: Sql, jobIds: string[]): Promise<void> {
  // A ticket that a turn is holding is left to it: a later turn drops those whose job is gone.
  await sql.rows(
    `DELETE FROM certeza.capacity_tickets WHERE (job_id, step) IN (
       SELECT job_id, step FROM certeza.capacity_tickets
       WHERE job_id = ANY ($1::uuid[]) AND state <> 'inside' FOR UPDATE SKIP LOCKED)`,
    [jobIds],
  )
}
