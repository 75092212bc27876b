import { report } from '../invoices/report.js'
import { measure } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function extraction() {
  for (const [set, title] of Object.entries({ tuning: 'Tuning', 'held-out': 'Held out' })) {
    for (const form of ['text', 'scan'])
      report(title, form, await measure('extraction', { set, form }), verdict)
  }
}
