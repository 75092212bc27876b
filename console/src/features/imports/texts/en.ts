export const en = {
  "title": "Imports",
  "about": "Load reservations from a file that your hotel system exports. Send it as often as you like: only what has changed counts.",
  "past": "Past imports",
  "file": "File",
  "unnamed": "Reservations file",
  "rows": "Rows",
  "by": "By",
  "when": "When",
  "line": "Line",
  "column": "Column",
  "guest": "Guest",
  "quoted": "“{{text}}”",
  "hotelCount_one": "{{count}} hotel",
  "hotelCount_other": "{{count}} hotels",
  "sent_one": "{{count}} row · {{by}} · {{at}}",
  "sent_other": "{{count}} rows · {{by}} · {{at}}",
  "progress_one": "{{done}} of {{count}} row read",
  "progress_other": "{{done}} of {{count}} rows read",
  "mayLeave": "You can leave this page. The import goes on.",
  "silent": "This file starts no journeys at {{hotels}}.",
  "skipRows": "Do not load these rows",
  "remembered": "Your answers are kept for the next file.",
  "statusWords": "What do these statuses mean?",
  "empty": {
    "title": "No imports yet",
    "next": "Export your reservations as CSV, and drop the file above."
  },
  "noHotels": {
    "title": "Reservations belong to a hotel, and there is none yet",
    "next": "Create your first hotel"
  },
  "drop": {
    "title": "Drop a CSV file here",
    "reading": "Reading the file…",
    "next": "You will see how it is read before anything is loaded or sent.",
    "choose": "Choose a file",
    "refused": "This file cannot be imported"
  },
  "refusal": {
    "spreadsheet": "It is a spreadsheet or an archive. In Excel, choose Save As and “CSV UTF-8”, and send that file.",
    "not_csv": "It is not a CSV file. Export the reservations as CSV.",
    "no_rows": "It has no rows. It needs a row of column names, and one for each reservation.",
    "line_too_long": "One of its lines is far too long. Check that it is a CSV file.",
    "too_many_columns": "It has over 500 columns. Delete those that are not needed."
  },
  "status": {
    "draft": "To review",
    "loading": "Loading",
    "completed": "Loaded",
    "partial": "Loaded, with errors",
    "failed": "Failed",
    "cancelled": "Cancelled",
    "expired": "Expired"
  },
  "count": {
    "created": "New",
    "updated": "Changed",
    "unchanged": "Unchanged",
    "failed": "Not loaded",
    "enrolled": "Journeys started"
  },
  "ended": {
    "discarded": "The file was discarded. Nothing was loaded.",
    "cancelled": "The import was stopped. The rows that were read stay loaded.",
    "expired": "Nobody started it within a day, so the file was deleted. Send it again.",
    "failed": "The import could not finish. Send the file again: no row is loaded twice.",
    "why": "See the cause"
  },
  "cancel": {
    "draft": {
      "do": "Discard the file",
      "means": "The file is deleted, and nothing is loaded."
    },
    "loading": {
      "do": "Stop the import",
      "means": "The rows that were read stay loaded, and their journeys go on."
    }
  },
  "hotel": {
    "title": "Which hotel is it for?",
    "choose": "Choose a hotel",
    "words": "Which hotels are these?"
  },
  "dates": {
    "title": "How are the dates written?",
    "either": "Every date in your file can be read in two ways.",
    "mixed": "Your file has dates in both orders, so those like 03/04 may be misread. It is safest to export it again. If you choose an order, rows that do not fit it are left out.",
    "dmy": "Day first",
    "mdy": "Month first",
    "is": "{{text}} is {{date}}",
    "isNot": "{{text}}, on line {{line}}, is left out"
  },
  "mapping": {
    "title": "Columns",
    "about": "Check which column of your file holds each thing. Your choices are kept for the next file.",
    "none": "Not in the file",
    "needed": "Choose its column",
    "more": "Show more fields",
    "noAddress": "With no e-mail or phone column, these guests cannot be sent anything.",
    "noStatus": "With no status column, every new reservation counts as confirmed."
  },
  "first": {
    "title": "The first rows",
    "about": "As they would be loaded.",
    "waits": "They appear here once the questions above are answered."
  },
  "need": {
    "before": "Before importing, choose {{list}}.",
    "column": "the column for “{{field}}”",
    "hotel": "the hotel",
    "dates": "how the dates are written"
  },
  "send": {
    "title": "Should guests get messages?",
    "no": "Only load the reservations",
    "noMeans": "No journey starts. Best for a hotel’s first file.",
    "some": "Send, except at hotels that are new",
    "someMeans": "It is the first file of {{hotels}}.",
    "yes": "Load, and send messages",
    "yesMeans": "New bookings, changes, arrivals and departures start your published journeys.",
    "first": "It is the first file of {{hotels}}: every coming stay counts as a new booking, and may be confirmed again.",
    "after": "Rows with errors are listed, and the rest load. The file is then deleted.",
    "start_one": "Import {{count}} row",
    "start_other": "Import {{count}} rows"
  },
  "bad": {
    "title": "Rows that were not loaded",
    "next": "Correct them in your file and send all of it again. Nobody gets a message twice.",
    "cause": "Cause",
    "download": "Download the list"
  },
  "field": {
    "reservationId": "Reservation number",
    "arrival": "Arrival",
    "departure": "Departure",
    "status": "Status",
    "property": "Hotel",
    "name": "Full name",
    "firstName": "First name",
    "lastName": "Last name",
    "secondLastName": "Second last name",
    "email": "E-mail",
    "phone": "Phone",
    "language": "Language",
    "marketing": "Accepts marketing",
    "guestId": "Guest number",
    "room": "Room",
    "roomType": "Room type",
    "source": "Booking channel",
    "adults": "Adults",
    "children": "Children",
    "total": "Total",
    "currency": "Currency"
  },
  "stay": {
    "confirmed": "Confirmed",
    "pending": "Not confirmed",
    "checked_in": "Checked in",
    "checked_out": "Checked out",
    "cancelled": "Cancelled",
    "no_show": "No-show"
  },
  "cause": {
    "missing_value": "It is empty",
    "unknown_property": "The hotel is not known",
    "unknown_status": "The status is not known",
    "invalid_date": "It is not a date",
    "ambiguous_date": "The day cannot be told from the month",
    "departure_before_arrival": "It is before the arrival",
    "stay_too_long": "The stay would last a year or more",
    "invalid_email": "It is not an e-mail address",
    "invalid_number": "It is not a number",
    "invalid_value": "The value is not valid",
    "damaged_number": "The number was cut short",
    "unreadable_text": "Some characters cannot be read",
    "unclosed_quote": "A quotation mark is not closed",
    "too_many_cells": "The row has too many cells",
    "too_few_cells": "The row ends too soon",
    "repeated_reservation": "The reservation is repeated"
  }
}
