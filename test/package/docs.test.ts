import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { node, root, userProject } from './project.ts'

const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const text = (page) => readFileSync(join(root, page), 'utf8')

const examples = pages.flatMap((page) =>
  [...text(page).matchAll(/^```ts\n(.*?)^```$/gms)].map(([, code], index) => ({
    file: `${page.replace(/^docs\/|\.md$/g, '')}-${index + 1}.ts`,
    code,
  })),
)

describe('The docs', () => {
  const project = userProject()
  beforeAll(() => {
    for (const { file, code } of examples) project.write(file, code)
  })

  it('have examples that compile, as do those in examples/', async () => {
    expect(examples.length).toBeGreaterThan(10)
    project.copy('examples')
    expect(await project.typeCheck()).toBe('')
  })

  it.each(examples)('have an example $file that runs and ends by itself', async ({ file }) => {
    expect(await node(['--import', 'tsx', file], project.folder)).toMatchObject({
      code: 0,
      stderr: '',
    })
  })

  it('link only to files that exist, and the README to every page', () => {
    const links = (page) =>
      [...text(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) =>
        join(dirname(page), link),
      )
    expect(pages.flatMap(links).filter((path) => !existsSync(join(root, path)))).toEqual([])
    expect(links('README.md')).toEqual(expect.arrayContaining(pages.slice(1)))
  })
})
