import type { Guest, GuestEvent, Reservation } from './event.ts'
import type { Property } from './property.ts'

/** What conditions and templates read: the guest and reservation as they are now. */
export interface Facts {
  property: Property & { id?: string }
  guest?: Guest | null
  reservation?: Reservation | null
  /** The event that enrolled the guest. In a `waitForEvent` filter, the one that has just come. */
  event?: Pick<GuestEvent, 'id' | 'type' | 'occurredAt' | 'data'> | null
}
