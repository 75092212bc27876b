import { median, spread, whole } from '../figures.js'
import { measure, ROUNDS } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function journeys() {
  console.log('Mails a second at a server on loopback')
  const labels = {
    journeys: 'Enrollments, from events sent over HTTP',
    sender: "Certeza's mail sender with no engine",
    nodemailer: "Nodemailer's pool",
  }
  const rates = { journeys: [], sender: [], nodemailer: [] }
  for (let round = 0; round < ROUNDS; round++) {
    for (const sender in rates)
      rates[sender].push(await measure('journeys', { sender, count: 5000 }))
  }
  for (const sender in rates) console.log(`  ${labels[sender]}: ${spread(rates[sender])}`)
  const ratio = median(rates.journeys) / Math.max(median(rates.sender), median(rates.nodemailer))
  verdict(`${ratio.toFixed(2)} of the faster with no engine`, ratio >= 0.5, 'at least 0.5')

  const guest = await measure('journeys', { sender: 'journeys', count: 10_000, neighbour: true })
  console.log(
    `  With ${whole(guest.queued)} of one group's mails queued, which took ${whole(guest.burstMs)} ms, ` +
      `another group's took ${whole(guest.ms)} ms`,
  )
  const share = guest.overtook / guest.queued
  verdict(`${whole(guest.overtook)} of them went first`, share <= 0.1, 'at most a tenth')
}
