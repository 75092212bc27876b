import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { beforeAll, describe, expect, test } from 'vitest'
import { openEmbedded } from '../../src/store/embedded/driver.ts'
import { closedAfterTest, scalar, scratchFolder, startHolder } from './fixtures/embedded.ts'

const scratch = scratchFolder()
const folder = join(scratch, 'new', "Año 2 #1's %20")
const open = (path = folder) => closedAfterTest(openEmbedded(path))
const modeOf = (path: string) => fs.statSync(path).mode & 0o777
const refusal = (code: string, text: string) => ({ code, message: expect.stringContaining(text) })

function copyOfFolder(name: string) {
  fs.cpSync(folder, join(scratch, name), { recursive: true })
  return join(scratch, name)
}

beforeAll(async () => {
  const driver = await openEmbedded(folder)
  await driver.query(`CREATE TABLE entries (id int PRIMARY KEY, padding text);
    CREATE TABLE total AS SELECT 0 AS entries`)
  await driver.close()
})

describe('the folder', () => {
  test('is private to its user', () => {
    expect(fs.readdirSync(folder).sort()).toEqual(['holder', 'lock', 'postgres'])
    expect([modeOf(folder), modeOf(join(folder, 'postgres'))]).toEqual([0o700, 0o700])
  })

  test('is refused when the path is a file or is under one', async () => {
    const file = join(scratch, 'file')
    fs.writeFileSync(file, 'mine')
    for (const path of [file, join(file, 'below')]) {
      await expect(open(path)).rejects.toMatchObject(refusal('invalid_option', 'is a file'))
    }
    expect(fs.readFileSync(file, 'utf8')).toBe('mine')
  })

  test('is refused when it cannot be written', async () => {
    // Permissions do not stop root, but a link to nowhere stops everyone.
    const path = join(scratch, 'unwritable')
    fs.mkdirSync(path)
    fs.symlinkSync(join(scratch, 'no', 'such', 'place'), join(path, 'lock'))
    await expect(open(path)).rejects.toMatchObject(refusal('invalid_option', 'not writable'))
  })

  test('of another PGlite version is refused, and stays whole', async () => {
    const copy = copyOfFolder('older')
    const file = join(copy, 'postgres', 'PGLITE_VERSION')
    const version = fs.readFileSync(file)
    fs.writeFileSync(file, '0.5.2\n')
    await expect(open(copy)).rejects.toMatchObject(refusal('invalid_option', 'PGlite "0.5.2"'))
    fs.writeFileSync(file, version)
    expect(await scalar(await open(copy), 'SELECT count(*) FROM total')).toBe(1)
  })

  test.each([
    ['PG_VERSION', refusal('invalid_option', 'has no PG_VERSION')],
    ['global/pg_control', refusal('database_unavailable', 'backup')],
  ])('that has lost %s is refused, not replaced by an empty database', async (file, error) => {
    const copy = copyOfFolder(file.replace('/', '-'))
    fs.rmSync(join(copy, 'postgres', file))
    await expect(open(copy)).rejects.toMatchObject(error)
    expect(fs.existsSync(join(copy, 'postgres', file))).toBe(false)
  })
})

describe('the lock', () => {
  test('refuses a second opener in this process until the first closes', async () => {
    const first = await open()
    fs.symlinkSync(folder, join(scratch, 'alias'))
    for (const path of [folder, join(scratch, 'alias')]) {
      await expect(open(path)).rejects.toMatchObject(refusal('database_locked', 'this process'))
    }
    // A refused opener closes its own descriptor, which must not drop the holder's lock.
    expect(await startHolder(folder).opened).toBe('database_locked')
    await first.close()
    expect(await scalar(await open(), 'SELECT 1')).toBe(1)
  })

  test('stays with a frozen holder, even if its files are deleted, and passes on at its death', async () => {
    const holder = startHolder(folder)
    expect(await holder.opened).toBe('open')
    holder.child.kill('SIGSTOP')
    await expect(open()).rejects.toMatchObject(
      refusal('database_locked', `${folder} is in use by process ${holder.child.pid} on`),
    )
    for (const name of ['lock', 'holder']) fs.rmSync(join(folder, name))
    await expect(open()).rejects.toMatchObject(refusal('database_locked', 'Stop that process'))
    await holder.kill()
    expect(await scalar(await open(), 'SELECT 1')).toBe(1)
  })

  test("goes to one of several that race for it, though the dead holder's pid is in use again", async () => {
    const dead = startHolder(folder)
    await dead.opened
    await dead.kill()
    const file = join(folder, 'holder')
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\d+/, String(process.pid)))
    const outcomes = await Promise.all(Array.from({ length: 4 }, () => startHolder(folder).opened))
    expect(outcomes.sort()).toEqual([...Array(3).fill('database_locked'), 'open'])
  })
})

describe('kill -9', () => {
  test('while writing loses nothing acknowledged and leaves no half transaction', async () => {
    const acknowledged: number[] = []
    for (let round = 1; round <= 5; round++) {
      const writer = startHolder(folder, round * 1_000_000)
      expect(await writer.opened).toBe('open')
      await expect.poll(() => writer.lines.length).toBeGreaterThan(5)
      await sleep(Math.random() * 400)
      await writer.kill()
      acknowledged.push(...writer.lines.slice(1).map(Number))
    }
    const driver = await open()
    const kept = 'SELECT count(*) FROM entries WHERE id = ANY($1)'
    expect(await scalar(driver, kept, [acknowledged])).toBe(acknowledged.length)
    expect(await scalar(driver, 'SELECT entries FROM total')).toBe(
      await scalar(driver, 'SELECT count(*) FROM entries'),
    )
  })

  test('during the first start leaves a folder that opens', async () => {
    const fresh = join(scratch, 'interrupted')
    fs.mkdirSync(fresh, { mode: 0o755 })
    const holder = startHolder(fresh)
    const begun = () => fs.existsSync(join(fresh, 'postgres.incomplete', 'base'))
    await expect.poll(begun, { interval: 1, timeout: 90_000 }).toBe(true)
    await holder.kill()
    expect(fs.existsSync(join(fresh, 'postgres'))).toBe(false)
    expect(await scalar(await open(fresh), 'SELECT 1')).toBe(1)
    expect(fs.readdirSync(fresh).sort()).toEqual(['holder', 'lock', 'postgres'])
    expect(modeOf(fresh)).toBe(0o700)
  })
})
