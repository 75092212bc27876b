import type { Database } from '../store/database.ts'

/** The installation's value of this name: the one that is stored, or else the one proposed. */
export async function settleSetting(
  database: Database,
  name: string,
  proposed: string,
): Promise<string> {
  const [row] = await database.read<{ value: string }>(
    `INSERT INTO certeza.settings AS s VALUES ($1, $2)
     ON CONFLICT (name) DO UPDATE SET value = s.value RETURNING value`,
    [name, proposed],
  )
  return row?.value as string
}
