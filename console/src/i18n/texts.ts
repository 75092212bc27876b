import './language.ts'
import i18next from 'i18next'
import { formatNumber } from './format.ts'

interface Tree {
  [key: string]: string | Tree
}

type Singular<Key> = Key extends `${infer Stem}_${'zero' | 'one' | 'other'}` ? Stem : Key

/** The dotted paths of a tree's texts. `runs_one` and `runs_other` are both `runs`. */
export type TextKey<Texts> = {
  [Key in keyof Texts & string]: Texts[Key] extends string
    ? Singular<Key>
    : `${Key}.${TextKey<Texts[Key]>}`
}[keyof Texts & string]

export type Translate<Texts> = (
  key: TextKey<Texts>,
  values?: Record<string, string | number>,
) => string

/** Spanish has a third plural form, for millions, which reads like the second in our texts. */
function withMillions(tree: Tree): Tree {
  return Object.fromEntries(
    Object.entries(tree).flatMap(([key, text]): [string, string | Tree][] =>
      typeof text === 'string'
        ? [key, key.replace(/_other$/, '_many')].map((form) => [form, text])
        : [[key, withMillions(text)]],
    ),
  )
}

/**
 * Gives a feature its `t`. Call it while drawing, not when a module loads. A `count` picks the
 * plural form, and numbers are written as the reader's language writes them.
 */
export function defineTexts<Texts extends Tree>(
  feature: string,
  texts: { en: Texts; es: NoInfer<Texts> },
): Translate<Texts> {
  for (const [language, tree] of Object.entries(texts)) {
    i18next.addResourceBundle(language, feature, withMillions(tree))
  }
  return (key, values = {}) => {
    const written = Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'number' ? formatNumber(value) : value,
    ])
    return i18next.t(key as string, {
      ns: feature,
      count: values.count as number,
      replace: Object.fromEntries(written),
    })
  }
}
