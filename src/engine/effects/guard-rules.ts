import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { invalidOption } from '../../core/options.ts'

type Address = ipaddr.IPv4 | ipaddr.IPv6

/** One entry of an allow list: a host name or a range, on one port or on all. */
export interface Allowance {
  name?: string
  range?: [Address, number]
  port?: number
}

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3')
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96')
// The last label starts with a letter, since resolvers read "127.1" and "0x7f.1" as addresses.
const HOST_NAME = /^(?:[a-z\d_-]+\.)*[a-z_][a-z\d_-]*$/
const WITH_PORT = /^(\[[^\]]+\](?:\/\d+)?|[^:]+):(\d+)$/

export function toAllowance(entry: string): Allowance {
  const [, where = entry, digits] = WITH_PORT.exec(entry) ?? []
  const port = digits === undefined ? undefined : Number(digits)
  const bare = bareHost(where)
  const [address = '', bits] = bare.split('/')
  if (port === undefined || (port >= 1 && port <= 65_535)) {
    if (HOST_NAME.test(bare)) return { name: bare, port }
    if (isIP(address) && bits === undefined) {
      const only = ipaddr.process(address)
      return { range: [only, only.toByteArray().length * 8], port }
    }
    if (isIP(address) && ipaddr.isValidCIDR(bare)) return { range: ipaddr.parseCIDR(bare), port }
  }
  throw invalidOption(
    'An allowed host',
    entry,
    'a host name, an address or a range, with or without a port: ' +
      'mail.internal, 10.0.0.7:25, 10.2.0.0/16 or [fd00::1]:8080',
  )
}

/** Whether `host`, which resolved to `resolved`, may be reached on `port`. */
export function isAllowed(
  allowances: readonly Allowance[],
  host: string,
  resolved: string,
  port: number,
): boolean {
  if (!ipaddr.isValid(resolved)) return false
  const address = ipaddr.process(resolved)
  const covers = ({ name, range }: Allowance): boolean =>
    range ? within(address, range) : name === bareHost(host)
  return isPublic(address) || allowances.some((one) => (one.port ?? port) === port && covers(one))
}

export function bareHost(host: string): string {
  return host.toLowerCase().replace(/[[\]]|\.$/g, '')
}

function isPublic(address: Address): boolean {
  // A network with only IPv6 reaches every IPv4 address, private ones too, under this prefix.
  if (within(address, NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)))
  if (address.kind() === 'ipv6' && !within(address, GLOBAL_UNICAST)) return false
  return address.range() === 'unicast'
}

function within(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range)
}
