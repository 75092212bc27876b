// The program that spawnWorker runs: an ordinary worker, as an application would write it.
import { createEngine } from 'certeza'

const { fixture, engine: options, work } = JSON.parse(process.argv[2])

// It must not outlive the test runner, and the channel must not be what keeps it alive.
process.on('disconnect', () => process.exit(1))
process.channel.unref()

const { workflows, effects, main } = await import(fixture)
const engine = await createEngine({ ...options, workflows, effects })
const worker = await engine.work(work)
process.once('SIGTERM', () => engine.close())
process.send('ready')
await main?.(engine, worker)
