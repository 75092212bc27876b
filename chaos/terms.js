// What the workflows declare and the checks hold them to. Times are in milliseconds.
export const LEASE_MS = 4000
export const TIMEOUT_MS = 2000
export const VISIBLE_AFTER_MS = 2000
export const CAPACITY = { slots: 3, rate: { count: 10, per: 1000 } }

export const TENANTS = ['north', 'south', 'east']
export const ADMIN_KEY = 'the-admin-key-of-this-chaos-run'

/** The host's monotonic clock, which all processes share and no skew moves. */
export const trueMs = () => Number(process.hrtime.bigint() / 1000n) / 1000
