import { en } from './texts/en.ts'
import { t } from './texts/index.ts'

/** A type that a module has added, and that has no text here, is shown as it is. */
export function eventLabel(type: string): string {
  const key = type.replaceAll('.', '-')
  return Object.hasOwn(en.event, key) ? t(`event.${key as keyof typeof en.event}`) : type
}
