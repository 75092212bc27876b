// npm run freeze: writes the lists and the fixture afresh, and checks them. It forgets what was
// promised before, so it runs only where there is no fixture.
import { execFileSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { startVitest } from 'vitest/node'

if (existsSync(new URL('fixture/known.json', import.meta.url))) {
  console.error('The lists and the fixture hold what was promised. To add to them: npm run surface')
  process.exit(1)
}

async function run(include: string): Promise<void> {
  const options = {
    run: true,
    include: [include],
    expect: { poll: { timeout: 120_000, interval: 100 } },
  }
  await (await startVitest('test', [], options)).close()
  if (process.exitCode) process.exit()
}

await run('test/release/write/fixture.ts')
execFileSync('npx', ['biome', 'format', '--write', 'test/release/fixture/known.json'])
rmSync(fileURLToPath(new URL('surface', import.meta.url)), { recursive: true, force: true })
await import('./add.ts')
await run('test/release/*.test.ts')
