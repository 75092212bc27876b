/** SQL: `family`, the runs that `seed` selects and all their children, theirs included. */
export const WITH_DESCENDANTS = (seed: string): string => `WITH RECURSIVE family (id) AS (
  ${seed}
  UNION ALL
  SELECT child.id FROM family,
    LATERAL (SELECT id FROM certeza.runs WHERE parent_id = family.id AND attached OFFSET 0) child)`
