export { catalogueEntry, type Entry, type EntryContext } from './catalogue/entry.ts'
export { type DocumentsOptions, documents } from './module.ts'
