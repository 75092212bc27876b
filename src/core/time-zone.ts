export function isTimeZone(name: string): boolean {
  // A bare offset would miss the clock changes.
  if (!/^[A-Za-z]/.test(name)) return false
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
  } catch {
    return false
  }
}
