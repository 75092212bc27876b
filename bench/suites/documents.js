import { median, spread, whole } from '../figures.js'
import { measure, ROUNDS } from '../measure.js'
import { verdict } from '../verdict.js'

export default async function documents() {
  const sizes = (process.env.CERTEZA_BENCH_PAGES ?? '20,50,500').split(',').map(Number)
  console.log(`Pages a minute, from a scan of ${sizes[0]} full pages`)
  const [bare, served] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await measure('documents-bare', { pages: sizes[0] }))
    served.push(await measure('documents', { pages: sizes[0], weight: 'full' }))
  }
  const rates = [bare, served].map((rounds) =>
    rounds.map(({ seconds }) => (60 * sizes[0]) / seconds),
  )
  console.log(`  tesseract.js alone: ${spread(rates[0])}\n  certeza serve: ${spread(rates[1])}`)
  const ratio = median(rates[1]) / median(rates[0])
  verdict(`${ratio.toFixed(2)} of the library's rate`, ratio >= 0.85, 'at least 0.85')

  console.log('The peak memory of the server and its children, in one round of light pages')
  const peaks = []
  for (const pages of sizes.slice(1)) {
    const round = await measure('documents', { pages, weight: 'light' })
    console.log(
      `  ${pages} pages (a file of ${whole(round.bytes / 1e6)} MB, ${whole(round.seconds)} s): ${whole(round.peak / 1e6)} MB`,
    )
    peaks.push(round.peak)
    served.push(round)
  }
  const grown = peaks[1] / peaks[0]
  verdict(`${grown.toFixed(2)} times the memory`, grown <= 1.5, 'at most 1.5')

  const waits = served.flatMap(({ waitsMs }) => waitsMs).sort((a, b) => a - b)
  const [middle, high] = [0.5, 0.99].map((share) => whole(waits[Math.floor(waits.length * share)]))
  console.log(
    `The API meanwhile: ${whole(waits.length)} reads, a median of ${middle} ms, 99% within ${high} ms`,
  )
  verdict(`The slowest took ${whole(waits.at(-1))} ms`, waits.at(-1) < 1000, 'under 1,000')
}
