import { PermanentError } from 'certeza'
import { AddressGuard } from 'certeza/connectors'
import { describe, expect, onTestFinished, test } from 'vitest'
import { HttpClient, NeverLeft } from '../../src/engine/effects/fetch.ts'
import { failure, receiver } from './support.ts'

// These only classify: nothing is connected to.
describe('The address guard', () => {
  const allows = (list, address, port = 443, host = 'host.example') =>
    new AddressGuard(list).allows(host, address, port)
  const words = (text) => text.trim().split(/\s+/)

  test('refuses every address that is not public, in any form', () => {
    const addresses = words(`
      0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.1.1 172.16.0.1 172.31.255.255
      192.0.0.8 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
      :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 2001:db8::1 2001::1 100::1 4000::1
      ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1 nonsense`)
    expect(addresses.filter((address) => allows([], address))).toEqual([])
  })

  test('lets public ones through', () => {
    const addresses = words(`
      11.0.0.1 100.128.0.1 172.15.255.255 172.32.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1`)
    expect(addresses.filter((address) => !allows([], address))).toEqual([])
  })

  test.for([
    ['10.0.0.7', ['10.0.0.7', 25], ['10.0.0.8', 25]],
    ['10.0.0.7:25', ['::ffff:10.0.0.7', 25], ['10.0.0.7', 26]],
    ['10.2.0.0/16', ['10.2.9.9', 80], ['10.3.0.1', 80]],
    ['10.2.0.0/16:80', ['10.2.9.9', 80], ['10.2.9.9', 81]],
    ['fd00::1', ['fd00::1', 80], ['fd00::2', 80]],
    ['[fd00::1]:8080', ['fd00::1', 8080], ['fd00::1', 80]],
    ['fd00::/8', ['fd12::1', 80], ['10.0.0.1', 80]],
    ['[fd00::]/8:80', ['fd12::1', 80], ['fd12::1', 81]],
    ['Mail.Internal', ['10.0.0.1', 25, 'mail.internal.'], ['10.0.0.1', 25, 'a.mail.internal']],
    ['a.internal:25, b.internal,', ['10.0.0.1', 1, 'b.internal'], ['10.0.0.1', 1, 'a.internal']],
  ])('allows what %s lists, and no more', ([list, listed, other]) => {
    expect([allows(list, ...listed), allows(list, ...other)]).toEqual([true, false])
  })

  test.for(words('http://mail.internal *.internal 10.0.0.0/33 10.1 10.0.0.1:0 mail:70000 mail/8'))(
    'refuses to be made with %s',
    (entry) => expect(() => new AddressGuard([entry])).toThrow('An allowed host is'),
  )
})

describe('A guarded request', () => {
  function attempt() {
    const client = new HttpClient()
    onTestFinished(() => client.close())
    return client.wire({ abortSignal: new AbortController().signal, mayLeave: () => true })
  }

  test.for(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'to this host as %s never leaves, even where a connection is open',
    async (host) => {
      const served = await receiver((response) => response.end())
      const url = served.url.replace('127.0.0.1', host)
      const wire = attempt()
      await (await wire.fetch(served.url)).text()
      const guard = new AddressGuard()
      const error = await failure(guard.confine(wire.fetch)(url, { method: 'POST' }))
      expect(error).toBeInstanceOf(NeverLeft)
      expect(error.message).toContain('is not a public address')
      expect(await failure(guard.fetch(url))).toBeInstanceOf(PermanentError)
      expect([wire.writesLeft, served.calls.length]).toEqual([0, 1])
    },
  )

  test('reaches a listed port, and follows no redirect to another', async () => {
    const inner = await receiver((response) => response.end())
    const outer = await receiver((response) =>
      response.writeHead(302, { location: inner.url }).end(),
    )
    const { port } = new URL(outer.url)
    const guard = new AddressGuard([`localhost:${port}`])
    onTestFinished(() => guard.close())
    expect((await guard.fetch(`http://localhost:${port}`)).status).toBe(302)
    await expect(guard.fetch(outer.url)).rejects.toThrow('not a public address')
    await expect(guard.fetch(inner.url.replace('127.0.0.1', 'localhost'))).rejects.toThrow(
      'not a public',
    )
    expect([outer.calls.length, inner.calls.length]).toEqual([1, 0])
  })

  test('fails, rather than go unguarded, through the built-in fetch', async () => {
    const { url, calls } = await receiver((response) => response.end())
    await expect(new AddressGuard().confine(fetch)(url)).rejects.toThrow()
    expect(calls).toEqual([])
  })
})
