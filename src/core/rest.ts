import { setTimeout as sleep } from 'node:timers/promises'

/** A background loop's pause, which keeps no process alive. False if `signal` cut it short. */
export function rest(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal, ref: false }).catch(() => false)
}
