import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { decode, encode, sameValue } from '../../src/core/codec.ts'
import { StepError } from '../../src/core/errors.ts'

describe('the value codec', () => {
  it('gives back any value that it takes, as text that PostgreSQL can store', () => {
    const anyText = fc.string({ unit: fc.nat(0xffff).map((code) => String.fromCharCode(code)) })
    const anyValue = fc.anything({
      key: anyText.filter((key) => key !== '__proto__'),
      values: [anyText, fc.double(), fc.boolean(), fc.constant(null), fc.constant(undefined)],
      withBigInt: true,
      withDate: true,
      withMap: true,
      withSet: true,
      withTypedArray: true,
    })
    fc.assert(
      fc.property(anyValue, (value) => {
        const text = encode('It', value)
        expect(text.isWellFormed() && !text.includes('\0')).toBe(true)
        expect(decode(text)).toEqual(value)
      }),
      { seed: 1, numRuns: 500 },
    )
  })

  it('reads the stored form of every type as it was written', () => {
    const stored =
      '[{"at":1,"big":2,"map":3,"set":6,"bytes":7,"none":-1,"error":10},["Date","2027-03-01T00:00:00.000Z"],' +
      '["BigInt","10"],["Map",4,5],"a",1,["Set",5],["Buffer",8],[9],"aGk=",["Error",11],{"name":12,"message":4},"Rejected"]'
    expect(decode(stored)).toMatchObject({
      at: new Date('2027-03-01'),
      big: 10n,
      map: new Map([['a', 1]]),
      set: new Set([1]),
      bytes: Buffer.from('hi'),
      none: undefined,
      error: { name: 'Rejected', message: 'a' },
    })
  })

  it('keeps a Buffer a Buffer, an empty one too', () => {
    const buffers = decode(encode('It', [Buffer.from('hi'), Buffer.alloc(0)]))
    expect(buffers).toStrictEqual([Buffer.from('hi'), Buffer.alloc(0)])
  })

  it("keeps an error's class, fields and cause", () => {
    const cause = Object.assign(new Error('reset'), { code: 'ECONNRESET' })
    const error = decode(encode('It', new StepError('quote', cause, 3)))
    expect(error).toBeInstanceOf(StepError)
    expect(error).toMatchObject({ step: 'quote', attempts: 3, cause: { code: 'ECONNRESET' } })
  })

  it('stores a view without the bytes around it', () => {
    const text = encode('It', new Uint8Array(2_000_000).fill(7, 10, 13).subarray(10, 13))
    expect(text.length).toBeLessThan(100)
    expect(decode(text)).toStrictEqual(Uint8Array.of(7, 7, 7))
  })

  it('names the part that it cannot store', () => {
    expect(() => encode('The result', { order: { pay() {} } })).toThrow(/The result .*\.order\.pay/)
    expect(() => encode('The result', new (class Order {})())).toThrow(/an instance of Order\./)
  })

  it('counts its limit in bytes, and names the way out', () => {
    expect(decode(encode('It', 'a'.repeat(1_048_000)))).toHaveLength(1_048_000)
    expect(() => encode('It', '€'.repeat(350_000))).toThrow(/1 MiB.*engine\.blobs/)
  })

  it('refuses a value nested too deeply to walk', () => {
    let nested = []
    for (let depth = 0; depth < 100_000; depth++) nested = [nested]
    expect(() => encode('It', nested)).toThrow(/It cannot be stored/)
  })

  it('compares values whatever the order of their keys', () => {
    expect(sameValue(encode('It', { a: 1, b: 2 }), encode('It', { b: 2, a: 1 }))).toBe(true)
    expect(sameValue(encode('It', { a: 1 }), encode('It', { a: '1' }))).toBe(false)
  })
})
