// pg exports this file, but @types/pg does not describe it.
declare module 'pg/lib/utils.js' {
  export function prepareValue(value: unknown): string | Buffer | null
}

// Pinned: later releases bring their own types, but loading them crashes Node 20.
declare module 'fs-native-extensions' {
  export function tryLock(descriptor: number): boolean
}
