/** SQL: whether the run finished work inside `ctx.cleanup` after a failure or a cancellation. */
export const CLEANED_UP = (run: string): string => `coalesce((
  SELECT max(seq) FILTER (WHERE event = 'completed' AND detail ? 'cleanup')
       > min(seq) FILTER (WHERE event IN ('failed', 'cancelled') AND detail->'reused' IS NULL)
  FROM certeza.journal WHERE run_id = ${run}), false)`
