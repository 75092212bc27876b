import { readLocalStorageValue } from '@mantine/hooks'
import i18next from 'i18next'
import { useSyncExternalStore } from 'react'

/** Each in its own words, so that anyone can find theirs. */
export const LANGUAGES = { en: 'English', es: 'Español' }
export type Language = keyof typeof LANGUAGES

const STORED = 'certeza-language'
const languageOf = (tag: unknown): string => String(tag).slice(0, 2).toLowerCase()

function preferred(): string {
  const wishes = [readLocalStorageValue({ key: STORED }), ...navigator.languages].map(languageOf)
  return wishes.find((wish) => wish in LANGUAGES) ?? 'en'
}

i18next.on('languageChanged', (chosen) => {
  document.documentElement.lang = chosen
})
void i18next.init({
  lng: preferred(),
  fallbackLng: 'en',
  resources: {},
  initAsync: false,
  // React escapes what it shows.
  interpolation: { escapeValue: false },
})

export const language = (): Language => i18next.language as Language

/** The browser's own variant of the chosen language, which decides how dates and numbers look. */
export const locale = (): string =>
  navigator.languages.find((tag) => languageOf(tag) === language()) ?? language()

export function chooseLanguage(chosen: Language): void {
  void i18next.changeLanguage(chosen)
  localStorage.setItem(STORED, JSON.stringify(chosen))
}

function subscribe(changed: () => void): () => void {
  i18next.on('languageChanged', changed)
  return () => i18next.off('languageChanged', changed)
}

/** Every view is drawn again when the language changes. Only what is memoised needs this. */
export const useLanguage = (): Language => useSyncExternalStore(subscribe, language)
