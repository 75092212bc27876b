import type { Location } from '../database.ts'
import { onStopSignal } from '../interrupt.ts'
import { printAccess, runService, serviceOptions } from '../serve.ts'
import { print } from '../terminal.ts'
import type { DemoPart } from './part.ts'
import { withScratch } from './scratch.ts'
import { openShop } from './shop/shop.ts'

/** Serves the sample data until the process is asked to stop. */
export async function serveDemo(location: Location | undefined, port: number): Promise<void> {
  const stopping = new AbortController()
  onStopSignal(() => stopping.abort())
  print('Starting the demo. It takes a few seconds...')
  const parts: DemoPart[] = [await openShop()]
  await withScratch(location, async (storage) => {
    const flags = { ...storage, port, host: '127.0.0.1', logLevel: 'error', drainTimeout: 2000 }
    const options = await serviceOptions(flags)
    options.engine.workflows = parts.flatMap(({ workflows = [] }) => workflows)
    options.engine.effects = parts.flatMap(({ effects = [] }) => effects)
    const demo = { name: 'demo', routes: parts.flatMap(({ routes }) => routes) }
    options.server.modules = [...(options.server.modules ?? []), demo]
    await runService(options, async (service) => {
      try {
        await Promise.all(parts.map((part) => part.seed(service, stopping.signal)))
      } catch (error) {
        if (stopping.signal.aborted) return
        throw error
      }
      print(
        '',
        `The demo is serving at ${service.url}`,
        'Three shipments are in doubt, one was rejected, and an order waits for your review.',
        'Its Shop page makes more. Ctrl-C stops it and deletes its data.',
      )
      await printAccess(service)
    })
  }).finally(() => Promise.all(parts.map((part) => part.close())))
}
