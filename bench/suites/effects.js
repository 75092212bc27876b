import { atLeast, callers, compare, print } from '../compare.js'

export default async function effects() {
  console.log("Runs of one HTTP request a second: Certeza's effect, and DBOS's plain step")
  const results = await compare(
    [
      { label: 'Certeza', engine: 'certeza', tunings: callers(500, 1000) },
      { label: 'DBOS', engine: 'dbos', tunings: callers(20, 100) },
    ],
    { effect: true },
  )
  print(results, results[1])
  atLeast(4, ...results)
}
