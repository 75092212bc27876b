// What the package's .d.ts files let a user reach, found with TypeScript's own checker.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import type { Fact } from '../facts.ts'
import { TypeWalk } from './types.ts'

/** `folder` holds the package, built. */
export function exportFacts(folder: string): Fact[] {
  const { name, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const entries = Object.entries<{ types?: string }>(exports).flatMap(([path, { types }]) =>
    types ? [{ entry: name + path.slice(1), file: join(folder, types) }] : [],
  )
  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: ['node'] }
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    {
      ...options,
      target: ts.ScriptTarget.ES2023,
      typeRoots: [join(folder, 'node_modules/@types')],
    },
  )
  const checker = program.getTypeChecker()
  const walk = new TypeWalk(program)
  const types: ts.Symbol[] = []
  for (const { entry, file } of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile)
    for (const alias of checker.getExportsOfModule(module as ts.Symbol)) {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias
      const isTypeOnly = alias.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration)
      const isValue = symbol.flags & ts.SymbolFlags.Value && !isTypeOnly
      walk.facts.push({ key: `has ${entry} ${alias.name}`, forms: [isValue ? 'value' : 'type'] })
      if (isValue) walk.members('gives', alias.name, checker.getTypeOfSymbol(symbol))
      else types.push(symbol)
    }
  }
  for (const symbol of types) if (!walk.hasMet(symbol)) walk.named('gives', symbol)
  return walk.facts
}
