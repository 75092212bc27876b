import { Api } from '../api/client.ts'
import type { Location } from '../database.ts'
import { onStopSignal } from '../interrupt.ts'
import { modules } from '../modules.ts'
import { printAccess, runService, serviceOptions } from '../serve.ts'
import type { ServiceOptions } from '../service.ts'
import type { StorageOptions } from '../storage.ts'
import { print } from '../terminal.ts'
import { openHotels } from './hotels/hotels.ts'
import { openLoans } from './loans/loans.ts'
import type { DemoPart } from './part.ts'
import { withScratch } from './scratch.ts'
import { openShop } from './shop/shop.ts'

/** Serves the sample data until the process is asked to stop. */
export async function serveDemo(location: Location | undefined, port: number): Promise<void> {
  const stop = new AbortController()
  onStopSignal(() => stop.abort())
  print('Starting the demo. It takes a few seconds...')
  const hotels = await openHotels()
  const parts: DemoPart[] = [await openShop(), hotels, openLoans()]
  await withScratch(location, async (storage) => {
    const options = await demoOptions(storage, port, parts, hotels.smtpUrl)
    await runService(options, async (service) => {
      const { engine, server, url = '' } = service
      const key = options.server.adminKey ?? server.newAdminKey
      const tools = { engine, api: new Api({ url, key, tenant: 'default' }), stopping: stop.signal }
      await Promise.all(parts.map((part) => part.seed(tools))).catch((error: unknown) => {
        if (!stop.signal.aborted) throw error
      })
      if (stop.signal.aborted) return
      print(
        '',
        `The demo is serving at ${url}`,
        'A shop has three shipments in doubt, one rejected, and an order for you to review.',
        'Twelve hotels are welcoming their guests. The Shop and Mailbox pages make more.',
        'A lender is reading three loan files and two invoices. Sample files has more to drop.',
        'Ctrl-C stops it and deletes its data.',
      )
      await printAccess(service)
    })
  }).finally(() => Promise.all(parts.map((part) => part.close())))
}

async function demoOptions(
  storage: StorageOptions,
  port: number,
  parts: DemoPart[],
  smtpUrl: string,
): Promise<ServiceOptions> {
  const flags = { ...storage, port, host: '127.0.0.1', logLevel: 'error', drainTimeout: 2000 }
  const options = await serviceOptions(flags, [
    // Whatever the environment says, no sample guest's mail or document may leave this machine.
    ...modules({ CERTEZA_SMTP_URL: smtpUrl }),
    { name: 'demo', routes: parts.flatMap(({ routes }) => routes) },
  ])
  options.engine.workflows = parts.flatMap(({ workflows = [] }) => workflows)
  options.engine.effects = parts.flatMap(({ effects = [] }) => effects)
  return options
}
