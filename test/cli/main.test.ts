import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { describe, expect, it } from 'vitest'
import { toLocation } from '../../src/cli/database.ts'
import { certeza, inProject, node } from './command.ts'

describe('the certeza command', () => {
  it('is the executable that the package names, and knows its version', async () => {
    const { bin, version } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'))
    expect(readFileSync(inProject(bin.certeza), 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/)
    expect(await certeza(['--version']).ended).toMatchObject({ code: 0, stdout: `${version}\n` })
  })

  it('lists its commands, and their options', async () => {
    expect((await certeza(['--help']).ended).stdout).toMatch(/^ {2}demo /m)
    const { code, stdout } = await certeza(['demo', '--help']).ended
    expect(code).toBe(0)
    expect(stdout).toMatch(/--database.*CERTEZA_DATABASE.*--check/s)
  })

  it('loads no engine, server or compiler to show its help', async () => {
    const script = (code) => `data:text/javascript,${encodeURIComponent(code)}`
    const spy = `import { writeSync } from 'node:fs'
      export function load(url, context, next) { writeSync(2, url + '\\n'); return next(url, context) }`
    const register = `import { register } from 'node:module'; register(${JSON.stringify(script(spy))})`
    const args = ['--import', script(register), inProject('dist/cli/main.js'), 'runs', '--help']
    const { stdout, stderr } = await node(args).ended
    expect(stdout).toContain('rerun')
    const packages = new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))
    expect([...packages].sort()).toEqual(['commander', 'ms'])
  })

  it.each([
    [['dmeo'], 'Did you mean demo?'],
    [['demo', '--databse', 'x'], 'Did you mean --database?'],
    [['demo', 'postgres://localhost/db'], 'too many arguments'],
  ])('refuses %j and says why', async (args, why) => {
    const { code, stdout, stderr } = await certeza(args).ended
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
    expect(stderr).toContain(why)
  })

  it('says in one line that a database is unreachable, without its password', async () => {
    const server = createServer((socket) => socket.destroy())
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const where = `127.0.0.1:${server.address().port}/shop`
    const { code, stdout, stderr } = await certeza(['demo'], {
      CERTEZA_DATABASE: `postgres://ana:s3cret@${where}`,
    }).ended
    server.close()
    expect(code).toBe(1)
    expect(stderr).toMatch(new RegExp(`^certeza: PostgreSQL at ${where} is unavailable: .*\n$`))
    expect(stdout + stderr).not.toContain('s3cret')
  })

  it('makes no folder out of a mistyped URL', async () => {
    const { ended, folder } = certeza(['demo', '--database', 'postgress://ana:s3cret@db/shop'])
    const { code, stderr } = await ended
    expect(code).toBe(1)
    expect(stderr).toMatch(
      /^certeza: The database .* neither a postgres:\/\/ URL nor a folder.*\n$/,
    )
    expect(stderr).not.toContain('s3cret')
    expect(readdirSync(folder)).toEqual([])
  })

  it('tells folders from URLs, and from what was meant as one', () => {
    for (const folder of ['data', '.certeza', './a:b', '/var/my data', 'C:\\data']) {
      expect(toLocation(folder)).toEqual({ folder })
    }
    for (const url of ['postgres://db/shop', 'postgresql://db/shop']) {
      expect(toLocation(url)).toBe(url)
    }
    for (const text of ['postgres:/db', ' postgres://db', 'db:5432/shop', 'host=db dbname=shop']) {
      expect(() => toLocation(text)).toThrow('neither')
    }
  })
})
