import { atLeast, callers, compare, print } from '../compare.js'

export default async function apart() {
  console.log('Three-step runs a second, with the caller and two workers in separate processes')
  const results = await compare(
    [
      { label: 'Certeza', engine: 'certeza', tunings: callers(500, 2000) },
      {
        label: 'DBOS',
        engine: 'dbos',
        tunings: [
          { callers: 100, pollMs: 100 },
          { callers: 300, pollMs: 500 },
        ],
      },
    ],
    { workers: 2 },
  )
  print(results, results[1])
  atLeast(12, ...results)
}
