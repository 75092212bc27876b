import type { Host } from '../../server/module.ts'
import type { Store } from '../../server/route.ts'
import { saveMapping } from './mappings.ts'
import { checkNothingMissing, checkSettings, understand } from './preview.ts'
import type { Import } from './schemas.ts'
import { IMPORT, readSetting } from './store.ts'
import type { Survey } from './survey.ts'
import { importerOf } from './workflows.ts'

/** Turns a draft into a load, in the caller's transaction. */
export async function startImport(
  host: Host,
  { database, client }: Store,
  { tenant, id, settings }: { tenant: string } & Pick<Import, 'id' | 'settings'>,
  survey: Survey,
): Promise<Import> {
  const setting = await readSetting(database, tenant)
  checkSettings(settings, survey, setting)
  const { preview, plan } = understand(settings, survey, setting)
  checkNothingMissing(preview)
  await saveMapping(database, { tenant, id, header: survey.columns }, settings)
  const run = await client.start(importerOf(host).load, id)
  const [started] = await database.rows<Import>(
    `UPDATE certeza.imports SET status = 'loading', settings = $2::jsonb, plan = $3::jsonb, run_id = $4
     WHERE id = $1 RETURNING ${IMPORT}`,
    [id, JSON.stringify(settings), JSON.stringify(plan), run.id],
  )
  return started as Import
}
