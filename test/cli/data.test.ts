import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { onPostgres, postgresUrl, query, temporaryFolder } from '../support/engine.ts'
import { fails, succeeds } from './command.ts'

onPostgres('The data commands', (stage) => {
  const at = ({ schema }) => ({ CERTEZA_DATABASE: postgresUrl, CERTEZA_SCHEMA: schema })

  it('migrate every module, once, into a schema that an import still takes', async () => {
    const [from, into] = [stage(), stage()]
    expect((await succeeds(['migrate'], at(from))).stdout).toMatch(
      /^engine: from version 0.*^server: from/ms,
    )
    expect((await succeeds(['migrate'], at(from))).stdout).toMatch(/^engine: already at/)
    const routines = `SELECT count(*)::int FROM pg_proc WHERE pronamespace = $1::regnamespace`
    const installed = await query(routines, [from.schema])
    await from.open()
    expect(await query(routines, [from.schema])).toEqual(installed)

    const file = join(temporaryFolder(), 'all.certeza')
    expect((await succeeds(['export', file], at(from))).stderr).toContain('No blob store was given')
    await succeeds(['migrate'], at(into))
    await succeeds(['import', file], at(into))
  })

  it('replace a file only when told to, and only with a whole export', async () => {
    const from = stage()
    const folder = temporaryFolder()
    const file = join(folder, 'all.certeza')
    writeFileSync(file, 'precious')
    expect(await fails(['export', file], at(from))).toMatch(/already exists.*--force/)
    expect(await fails(['export', file, '--force'], at(from))).toContain('nothing to export')
    expect(readFileSync(file, 'utf8')).toBe('precious')

    await from.open()
    await succeeds(['export', file, '--force'], at(from))
    expect(readFileSync(file, 'utf8')).not.toBe('precious')
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(readdirSync(folder)).toEqual(['all.certeza'])
  })
})

describe('A mistaken path', () => {
  it('is named, and makes no database and no file', async () => {
    const folder = temporaryFolder()
    const [data, file] = [join(folder, 'data'), join(folder, 'all.certeza')]
    const env = { CERTEZA_DATABASE: data }
    expect(await fails(['export', file], env)).toContain(`${data} holds no embedded database`)
    expect(await fails(['import', file], env)).toMatch(/Cannot read .*all.certeza.*does not exist/)
    expect(await fails(['import', folder], env)).toContain('it is a folder')
    writeFileSync(file, 'id,name\n')
    expect(await fails(['import', file], env)).toContain('not an export of Certeza')
    expect(existsSync(data)).toBe(false)
  })
})
