export const TASK_STATUSES = ['open', 'decided', 'withdrawn', 'expired'] as const
