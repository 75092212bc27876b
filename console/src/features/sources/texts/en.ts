export const en = {
  "title": "Sources",
  "about": "Let your hotel system tell of each booking, arrival and departure as it happens.",
  "new": "Connect a hotel system",
  "name": "Name",
  "system": "Hotel system",
  "other": "Another system",
  "heard": "Last call",
  "never": "None yet",
  "all": "All sources",
  "edit": "Edit",
  "editTitle": "Edit the source",
  "save": "Save the source",
  "saved": "The source was saved.",
  "taken": "A source has this name already",
  "empty": {
    "title": "No hotel system is connected",
    "next": "Import a file of your present reservations first. Then connect your system, to keep them up to date."
  },
  "url": {
    "label": "Address for webhooks",
    "copy": "Copy the address",
    "apaleo": "In Apaleo, subscribe this address to the topic Reservation. Keep it private, like a password.",
    "other": "Give this address to your hotel system, for its reservation webhooks. Keep it private, like a password."
  },
  "rotate": {
    "do": "Replace the address",
    "means": "This address stops working at once. Give the new one to your hotel system straight away.",
    "done": "The address was replaced."
  },
  "remove": {
    "do": "Delete",
    "title": "Delete the source",
    "means": "Its address stops working, and its deliveries are deleted. Reservations and guests stay."
  },
  "hotels": {
    "title": "Hotels",
    "about": "The code that each has in your hotel system. Leave out those that are not in it.",
    "fallback": "When a reservation names no hotel",
    "none": "Do not load it"
  },
  "repeated": "It is also in another box",
  "request": {
    "show": "Show or hide",
    "title": "Fetching the reservation",
    "url": "Address of a reservation",
    "about": "Write {id} where its number goes. Leave it empty if the webhook brings the whole reservation.",
    "auth": "Sign in with",
    "header": "Name of the header",
    "tokenUrl": "Address for tokens",
    "clientId": "Client ID",
    "user": "User name",
    "secret": "Secret",
    "kept": "Saved. Type to replace it"
  },
  "apaleo": {
    "title": "Access to Apaleo",
    "about": "From a custom app (simple client) in Apaleo that may read reservations."
  },
  "paths": "Where each value is, as names joined by dots, such as guest.email. Your system’s documentation shows them.",
  "webhook": {
    "title": "In the webhook",
    "reservationId": "Reservation number",
    "property": "Hotel code",
    "id": "Webhook’s own id",
    "type": "Kind of change",
    "items": "List, if it brings several"
  },
  "auth": {
    "none": "Nothing",
    "bearer": "A bearer token",
    "header": "A key in a header",
    "basic": "A user name and password",
    "oauth": "OAuth client credentials"
  },
  "fields": {
    "title": "In the reservation",
    "bookedAt": "Time of booking",
    "modifiedAt": "Time of last change",
    "order": "Dates such as 03/04/2027",
    "noOrder": "Are not used"
  },
  "statuses": {
    "title": "Statuses",
    "about": "Usual words in English and Spanish are understood. Add your system’s own, separated by commas."
  },
  "deliveries": {
    "title": "Recent deliveries",
    "about": "What your hotel system has sent in the last two weeks.",
    "reservation": "Reservation",
    "type": "Notice",
    "outcome": "Outcome",
    "detail": "Detail",
    "received": "Received",
    "copies": "It came {{count}} times",
    "enrolled_one": "{{count}} journey started",
    "enrolled_other": "{{count}} journeys started",
    "refetch": "Fetch the failed ones again",
    "refetched": "They are being fetched.",
    "empty": "Nothing has come yet",
    "next": "Give the address above to your hotel system, and make a trial booking."
  },
  "status": {
    "pending": "Under way",
    "created": "New",
    "updated": "Changed",
    "unchanged": "Unchanged",
    "ignored": "Ignored",
    "failed": "Failed"
  },
  "event": {
    "created": "Booking",
    "updated": "Change",
    "cancelled": "Cancellation",
    "checked_in": "Check-in",
    "checked_out": "Check-out"
  },
  "reason": {
    "other_topic": "Not about a reservation",
    "no_reservation": "It has no reservation number",
    "unknown_property": "No hotel has the code {{code}}. Edit the source to add it",
    "unreachable": "The hotel system did not answer",
    "credentials_refused": "The hotel system refused the credentials",
    "address_refused": "The address is not a public one",
    "not_found": "The hotel system has no such reservation",
    "bad_reply": "The hotel system’s answer is not a reservation",
    "internal": "It could not be recorded. Runs has the cause"
  }
}
