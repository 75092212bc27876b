import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'

const FEATURES = ['demo', 'documents', 'dossiers', 'inbox', 'settings']
const FOLDERS = ['shell', 'ui', ...FEATURES.map((name) => `features/${name}`)]

const textsIn = (texts): string[] =>
  typeof texts === 'string' ? [texts] : Object.values(texts).flatMap(textsIn)

it.each([
  ['decide-a-dossier.md', 'en'],
  ['decide-a-dossier.es.md', 'es'],
])('each name in bold in %s is one that the console shows', async (file, language) => {
  const modules = await Promise.all(
    FOLDERS.map(
      (folder) => import(/* @vite-ignore */ `../../console/src/${folder}/texts/${language}.ts`),
    ),
  )
  const shown = new Set(textsIn(modules.map((module) => module[language])))
  const guide = readFileSync(new URL(`../../docs/guides/${file}`, import.meta.url), 'utf8')
  const names = [...guide.matchAll(/\*\*(.+?)\*\*/g)].flatMap(([, path]) => path.split(' → '))
  expect(names.length).toBeGreaterThan(20)
  expect(names.filter((name) => !shown.has(name))).toEqual([])
})
