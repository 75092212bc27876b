import ts from 'typescript'
import { ABSENT, type Fact, ordered, type Verb } from '../facts.ts'

const OPPOSITE = { takes: 'gives', gives: 'takes', has: 'has' } as const
const IN_FULL = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias
const HIDDEN = ts.ModifierFlags.Private | ts.ModifierFlags.Protected
/** Users pass these in, but only the package makes them. */
const HANDLES = ['AddressGuard', 'Capacity', 'Effect', 'Entry', 'Module', 'Workflow']

/**
 * Turns types into facts. In a path, `f(1)` is a function's first parameter, `f()` its result, `f#2`
 * its second overload, `[]` an array's item and `<>` a type's argument.
 */
export class TypeWalk {
  readonly facts: Fact[] = []
  readonly #met = new Map<ts.Symbol, Set<Verb>>()
  readonly #program: ts.Program
  readonly #checker: ts.TypeChecker

  constructor(program: ts.Program) {
    this.#program = program
    this.#checker = program.getTypeChecker()
  }

  hasMet(symbol: ts.Symbol): boolean {
    return this.#met.has(symbol)
  }

  /** One of the package's own types is described under its name, once for each direction. */
  named(way: Verb, symbol: ts.Symbol): void {
    const verb = HANDLES.includes(symbol.name) ? 'gives' : way
    const verbs = this.#met.get(symbol) ?? new Set()
    if (verbs.has(verb) || !this.#isOurs(symbol)) return
    this.#met.set(symbol, verbs.add(verb))
    const type = this.#checker.getDeclaredTypeOfSymbol(symbol)
    if (type.isClassOrInterface()) this.members(verb, symbol.name, type)
    else {
      const forms = ordered(this.#unnamed(verb, symbol.name, type))
      this.facts.push({ key: `${verb} ${symbol.name}`, forms })
    }
  }

  members(verb: Verb, path: string, type: ts.Type): void {
    const checker = this.#checker
    const owner = `${verb} ${path}`
    for (const member of checker.getPropertiesOfType(type)) {
      const [declaration] = member.declarations ?? []
      if (member.name === 'prototype' || /^(#|__@)/.test(member.name)) continue
      if (declaration && ts.getCombinedModifierFlags(declaration) & HIDDEN) continue
      if (declaration && !this.#isOurs(member)) continue
      const isOptional = member.flags & ts.SymbolFlags.Optional
      this.#add(
        verb,
        `${path}.${member.name}`,
        checker.getTypeOfSymbol(member),
        owner,
        !!isOptional,
      )
    }
    for (const index of checker.getIndexInfosOfType(type)) this.#add(verb, `${path}.*`, index.type)
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()]
    signatures.forEach((signature, overload) => {
      const call = overload === 0 ? path : `${path}#${overload + 1}`
      this.#add(verb, `${call}()`, signature.getReturnType())
      signature.parameters.forEach((parameter, place) => {
        const { dotDotDotToken: isRest, questionToken } =
          parameter.valueDeclaration as ts.ParameterDeclaration
        const name = `${call}(${isRest ? '...' : ''}${place + 1})`
        this.#add(
          OPPOSITE[verb],
          name,
          checker.getTypeOfSymbol(parameter),
          `${verb} ${call}()`,
          !!questionToken,
        )
      })
    })
  }

  #add(verb: Verb, path: string, type: ts.Type, owner?: string, isOptional = false): void {
    const forms = ordered([...this.#forms(verb, path, type), ...(isOptional ? [ABSENT] : [])])
    this.facts.push({ key: `${verb} ${path}`, forms, owner })
  }

  #forms(verb: Verb, path: string, type: ts.Type): string[] {
    const checker = this.#checker
    if (type.symbol?.name === 'fetch' && !this.#isOurs(type.symbol)) return ['typeof fetch']
    const inner = (types: readonly ts.Type[], mark: string): string[] =>
      types.map((each, at) =>
        // A union may hold an array of itself.
        each.isUnion() && path.endsWith('[][]')
          ? '…'
          : ordered(this.#forms(verb, path + mark + (at || ''), each)).join('|'),
      )
    const isReference = type.flags & ts.TypeFlags.Object && 'typeArguments' in type
    const given = isReference ? checker.getTypeArguments(type as ts.TypeReference) : []
    if (checker.isArrayType(type)) return inner(given, '[]').map((item) => `Array<${item}>`)
    if (checker.isTupleType(type)) return [`[${inner(given, '[]').join(', ')}]`]
    if (
      type.aliasSymbol?.name === 'Omit' &&
      type.aliasTypeArguments?.[0]?.symbol?.name === 'Client'
    )
      return ['Client']
    const isDeclared = type.symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class)
    // A union is spelled out, as the checker forgets its name once it is made optional.
    const alias = !type.isUnion() && this.#isOurs(type.aliasSymbol) ? type.aliasSymbol : undefined
    const symbol = alias ?? (isDeclared ? type.symbol : undefined)
    if (!symbol) return this.#unnamed(verb, path, type)
    this.named(verb, symbol)
    // Those of Buffer and the like change with the version of TypeScript.
    const takesOurs = this.#isOurs(symbol) || symbol.name.startsWith('Promise')
    const count = takesOurs ? (type as ts.TypeReference).target?.typeParameters?.length : 0
    const list = inner(alias ? (type.aliasTypeArguments ?? []) : given.slice(0, count), '<>')
    return [list.length > 0 ? `${symbol.name}<${list.join(', ')}>` : symbol.name]
  }

  #unnamed(verb: Verb, path: string, type: ts.Type): string[] {
    const checker = this.#checker
    if (type.flags & ts.TypeFlags.Undefined) return [ABSENT]
    if (type.isUnion()) {
      const objects = type.types.filter((each) => this.#isShape(each) && !each.aliasSymbol)
      return type.types.flatMap((each) => {
        if (objects.length < 2 || !objects.includes(each)) return this.#forms(verb, path, each)
        const tag = this.#tag(each)
        this.members(verb, path + tag, each)
        return [tag]
      })
    }
    if (!this.#isShape(type))
      return [checker.typeToString(type, undefined, IN_FULL).replaceAll(' | ', '|')]
    this.members(verb, path, type)
    return [type.getCallSignatures().length > 0 ? 'function' : 'object']
  }

  /** An object or function that is described by its members. */
  #isShape(type: ts.Type): boolean {
    if (type.isIntersection()) return type.types.every((each) => each.flags & ts.TypeFlags.Object)
    const flags = type.flags & ts.TypeFlags.Object ? (type as ts.ObjectType).objectFlags : 0
    return (flags & (ts.ObjectFlags.Anonymous | ts.ObjectFlags.Mapped)) !== 0
  }

  /** Tells one object of a union from the others, by its first constant member. */
  #tag(type: ts.Type): string {
    const members = this.#checker.getPropertiesOfType(type)
    for (const member of members) {
      const value = this.#checker.getTypeOfSymbol(member)
      const isConstant = value.flags & (ts.TypeFlags.StringLiteral | ts.TypeFlags.BooleanLiteral)
      if (isConstant) return `{${member.name}=${this.#checker.typeToString(value)}}`
    }
    return `{${members[0]?.name ?? ''}}`
  }

  #isOurs(symbol: ts.Symbol | undefined): boolean {
    const file = symbol?.declarations?.[0]?.getSourceFile()
    if (!file) return false
    return (
      !this.#program.isSourceFileFromExternalLibrary(file) &&
      !file.fileName.includes('/node_modules/')
    )
  }
}
