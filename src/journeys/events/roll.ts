import { stayKey } from './guestbook.ts'
import type { KnownEnrollment } from './known.ts'
import type { NewEvent } from './save.ts'

type About = Pick<NewEvent, 'guest' | 'reservation'>

/** As `admit` spells them. */
function keysOf({ guest, reservation }: About): string[] {
  return [guest && `guest:${guest}`, reservation && `reservation:${reservation}`].filter(
    (key): key is string => Boolean(key),
  )
}

/**
 * The enrollments that a batch can meet. A duplicate is judged by these and by no table of keys, so
 * the rule still holds when a new version changes its mode or its hours.
 */
export class Roll {
  readonly #latest = new Map<string, KnownEnrollment>()
  readonly #underWay = new Map<string, KnownEnrollment[]>()
  readonly #ofStay = new Map<string, Map<string, KnownEnrollment>>()

  constructor(enrollments: KnownEnrollment[]) {
    for (const enrollment of enrollments) this.add(enrollment)
  }

  add(enrollment: KnownEnrollment): void {
    const { journey, property, createdAt, runId } = enrollment
    if (enrollment.reservation) {
      const stay = stayKey(property, enrollment.reservation)
      this.#ofStay.set(stay, (this.#ofStay.get(stay) ?? new Map()).set(enrollment.id, enrollment))
    }
    const keys = keysOf(enrollment)
    for (const key of ['journey', ...keys]) {
      const last = this.latest(journey, key)
      if (!last || last.createdAt <= createdAt) this.#latest.set(`${journey} ${key}`, enrollment)
    }
    for (const key of runId ? keys : []) {
      const list = this.#underWay.get(`${property} ${key}`)
      if (list) list.push(enrollment)
      else this.#underWay.set(`${property} ${key}`, [enrollment])
    }
  }

  latest(journey: string, key: string): KnownEnrollment | undefined {
    return this.#latest.get(`${journey} ${key}`)
  }

  /**
   * Gives a reservation's new guest the open enrollments that are nobody's or `from`'s, but none in
   * a journey where they have their own. Returns those that it changed.
   */
  handOver(
    { property, id, guest }: { property: string; id: string; guest: string },
    from: string | null,
    isOpen: (enrollment: KnownEnrollment) => boolean,
  ): KnownEnrollment[] {
    const all = [...(this.#ofStay.get(stayKey(property, id))?.values() ?? [])]
    const own = new Set(all.filter((each) => each.guest === guest).map(({ journey }) => journey))
    const moved = all.filter(
      (each) => isOpen(each) && [null, from].includes(each.guest) && !own.has(each.journey),
    )
    for (const enrollment of moved) this.add(Object.assign(enrollment, { guest }))
    return moved
  }

  /** The runs that may be waiting for this event, or for a date that it has moved. */
  concerned(event: NewEvent, datesChanged: boolean): string[] {
    return keysOf(event)
      .flatMap((key) => this.#underWay.get(`${event.property} ${key}`) ?? [])
      .filter(
        ({ listens, reservation }) =>
          listens?.includes(event.type) || (datesChanged && reservation === event.reservation),
      )
      .map(({ runId }) => runId as string)
  }
}
