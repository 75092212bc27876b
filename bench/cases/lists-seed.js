// Writes runs by SQL, through the schema's own triggers. Every kind of run keeps its share as the
// count grows, so a million runs have a hundred times the failures, doubts and tasks of 10,000.

const USUAL = { running: 1, paused: 1, queued: 2, waiting: 6, failed: 3, cancelled: 1 }

/** `percent` is of each status. The rest have completed. */
export const SHAPES = {
  months: {
    title: 'of 20 tenants, over six months',
    span: '180 days',
    tenants: 20,
    percent: USUAL,
  },
  burst: {
    title: 'of one tenant, in the last hour',
    span: '50 minutes',
    tenants: 1,
    percent: USUAL,
  },
  waiting: {
    title: 'of one tenant, over six days, nearly all waiting or queued',
    span: '6 days',
    tenants: 1,
    percent: { ...USUAL, queued: 10, waiting: 80 },
  },
}

/** It has half of the runs, or all of them. */
export const TENANT = 'acme'

const dice = (salt, sides) => `(hashint8extended(n, ${salt}) & 2147483647) % ${sides}`

// Shaped as a UUID of version 7, and in the order of `n`.
const idOf = (kind, n) =>
  `(lpad(to_hex(${n}), 12, '0') || '700${kind}8' || left(md5((${n})::text), 15))::uuid`

function statusOf(percent) {
  let below = 0
  const cases = Object.entries(percent).map(([status, share]) => {
    below += share
    return `WHEN ${dice(1, 100)} < ${below} THEN '${status}'`
  })
  return `CASE ${cases.join(' ')} ELSE 'completed' END`
}

// The oldest 200 runs are of a workflow and an effect that were never used again. Of each hundred
// runs, 30 are the children of the first. One key is shared by a tenth of all runs.
const plan = (count, { span, tenants, percent }) => `
  CREATE TEMPORARY TABLE plan AS SELECT *,
    CASE WHEN effect IS NULL THEN NULL
         WHEN status IN ('waiting', 'cancelled') AND ${dice(5, 5)} < 2 THEN (ARRAY['checking', 'needs_person'])[1 + ${dice(6, 2)}]
         WHEN status = 'running' THEN 'sending' WHEN status = 'failed' THEN 'refused'
         WHEN ${dice(5, 50)} = 0 THEN 'recovered' ELSE 'confirmed' END AS fate
  FROM (
    SELECT n, ${idOf(0, 'n')} AS id, ${idOf(1, 'n')} AS effect_id, status,
      date_trunc('milliseconds', now() - interval '${span}' * (1 - n / ${count}.0) - interval '1 minute') AS at,
      CASE WHEN ${tenants} = 1 OR n / 100 % 2 = 0 THEN '${TENANT}' ELSE 'other-' || n / 200 % greatest(${tenants} - 1, 1) END AS tenant,
      CASE WHEN n < 200 THEN 'retired' WHEN ${dice(2, 2)} = 0 THEN 'order' ELSE 'flow-' || ${dice(3, 7)} END AS workflow,
      CASE WHEN n % 10 = 5 THEN 'nightly' WHEN n % 2 = 0 THEN 'key-' || n END AS key,
      CASE WHEN n % 100 BETWEEN 1 AND 30 THEN ${idOf(0, 'n - n % 100')} END AS parent,
      CASE WHEN status = 'queued' THEN NULL WHEN n < 200 THEN 'fax'
           ELSE (ARRAY['ship', 'ship', 'charge', 'email'])[1 + ${dice(4, 8)}] END AS effect
    FROM generate_series(0, ${count - 1}::bigint) n, LATERAL (SELECT ${statusOf(percent)}) s (status)) runs`

const RUNS = `
  INSERT INTO certeza.runs (id, tenant, workflow, version, input, priority, rule, key, parent_id, parent_step,
                            attached, shielded, root_id, created_at)
  SELECT id, tenant, workflow, 1, '[' || n || ']', 0, CASE WHEN key IS NOT NULL THEN 'dedupe' END, key, parent,
         CASE WHEN parent IS NOT NULL THEN 'part-' || n END, parent IS NOT NULL, false, parent, at
  FROM plan`

const POLICY = JSON.stringify({
  ...{ timeoutMs: 10_000, lookup: true, repeatInDoubt: 0 },
  retry: { attempts: 3, delayMs: 1000, factor: 2, maxDelayMs: 60_000 },
})

const EFFECTS = `
  INSERT INTO certeza.effects (id, tenant, name, intent, run_id, step, input, policy, ledger, certainty, state,
                               reference, created_at, doubted_at, settled_at)
  SELECT effect_id, tenant, effect, id, id, 'act', '[1]', '${POLICY}',
    jsonb_build_array(
      jsonb_build_object('type', 'attempt', 'attempt', 1, 'purpose', 'send', 'fence', 1, 'timeoutMs', 10000, 'at', certeza.ms(at)),
      jsonb_build_object('type', 'answer', 'attempt', 1, 'outcome', outcome, 'at', certeza.ms(at))),
    certainty, state, CASE WHEN certainty = 'confirmed' THEN 'ref-' || n END, at,
    CASE WHEN fate IN ('checking', 'needs_person', 'recovered') THEN at END,
    CASE WHEN fate = 'recovered' THEN at + ${dice(7, 50_000)} * interval '1 millisecond' END
  FROM plan JOIN (VALUES
    ('confirmed', 'confirmed', 'confirmed', 'closed'), ('recovered', 'confirmed', 'confirmed', 'closed'),
    ('refused', 'rejected', 'not_started', 'closed'), ('sending', 'unknown', 'unknown', 'sending'),
    ('checking', 'unknown', 'unknown', 'checking'), ('needs_person', 'unknown', 'unknown', 'needs_person')
  ) fates (fate, outcome, certainty, state) USING (fate) ORDER BY n`

const LINKS = `
  INSERT INTO certeza.effect_links
  SELECT id, effect_id, 'act', tenant, CASE WHEN fate IN ('confirmed', 'recovered', 'refused') THEN 'answered'
         WHEN status = 'cancelled' THEN 'dropped' ELSE 'awaiting' END, false, false
  FROM plan WHERE effect IS NOT NULL`

const ENDED = `status IN ('completed', 'failed', 'cancelled')`

const ENDS = `
  INSERT INTO certeza.run_ends (run_id, tenant, workflow, created_at, status, output, error, ended_at)
  SELECT id, tenant, workflow, at, status, CASE WHEN status = 'completed' THEN '[true]' END,
         CASE WHEN status <> 'completed' THEN '{"name": "Error", "message": "It stopped"}'::jsonb END, at + interval '2 seconds'
  FROM plan WHERE ${ENDED}`

const QUEUE = `
  INSERT INTO certeza.queue (id, tenant, workflow, created_at, lane, state, due_at, paused)
  SELECT id, tenant, workflow, at, 'run:' || workflow || '@1',
         CASE status WHEN 'queued' THEN 'ready' WHEN 'running' THEN 'running' ELSE 'waiting' END,
         CASE status WHEN 'queued' THEN at ELSE now() + interval '1 day' END,
         CASE WHEN status = 'paused' THEN '{"cause": "Requested", "message": "Paused"}'::jsonb END
  FROM plan WHERE NOT ${ENDED}`

const TASKS = `
  INSERT INTO certeza.tasks (id, tenant, run_id, step, title, choices, payload, shielded, status, created_at, closed_at)
  SELECT ${idOf(2, 'n')}, tenant, id, 'review', 'Go on?', '["yes", "no"]', '-1', false,
         CASE status WHEN 'completed' THEN 'decided' WHEN 'failed' THEN 'expired' WHEN 'cancelled' THEN 'withdrawn' ELSE 'open' END,
         at, CASE WHEN ${ENDED} THEN at END
  FROM plan WHERE status IN ('waiting', 'failed', 'cancelled') AND ${dice(8, 3)} < 2 OR status = 'completed' AND ${dice(8, 10)} = 0`

/** `query` runs SQL on one connection and gives the rows. Gives values to filter by. */
export async function seed(query, count, shape) {
  for (const statement of [plan(count, shape), RUNS, EFFECTS, LINKS, ENDS, QUEUE, TASKS]) {
    await query(statement)
  }
  const ours = `FROM plan WHERE tenant = '${TENANT}' AND n >= ${count / 10}`
  const [known] = await query(
    `SELECT (SELECT parent ${ours} AND parent IS NOT NULL LIMIT 1) AS parent,
            (SELECT key ${ours} AND key <> 'nightly' LIMIT 1) AS key,
            (SELECT id ${ours} AND effect IS NOT NULL AND id IN (SELECT run_id FROM certeza.tasks) LIMIT 1) AS run,
            (SELECT certeza.ms(at) || '_' || id ${ours} LIMIT 1) AS cursor,
            (SELECT at ${ours} LIMIT 1) AS early, (SELECT at FROM plan WHERE n = ${count / 2}) AS middle`,
  )
  await query('DROP TABLE plan')
  return { ...known, early: known.early.toISOString(), middle: known.middle.toISOString() }
}
