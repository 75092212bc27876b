import { z } from 'zod'
import { newId } from '../../core/ids.ts'
import { SENDERS } from '../../server/access/roles.ts'
import { Problem } from '../../server/http/problem.ts'
import { type Route, route } from '../../server/route.ts'
import { Flag, Name } from '../../server/schemas/common.ts'
import { slug } from '../model/index.ts'
import { checkPlacing, readProperties } from '../stays/places.ts'
import { deleteFile, readSurvey, storeFile } from './files.ts'
import { ENCODINGS, linesOf } from './lines.ts'
import { findMapping } from './mappings.ts'
import { checkSettings, understand } from './preview.ts'
import { ENROLL, Import, Order, Preview, Settings } from './schemas.ts'
import { startImport } from './start.ts'
import { endImport, readDraft, readImport, readSetting } from './store.ts'
import { endExpiry, importerOf } from './workflows.ts'

export const importRoutes: Route[] = [
  route({
    id: 'createImport',
    method: 'post',
    path: '/imports',
    summary: 'Import a CSV file of reservations',
    description: 'If something must be settled first, it answers 422 and keeps nothing.',
    roles: SENDERS,
    query: z.object({
      property: slug.optional().meta({ description: 'For rows that name none' }),
      name: Name.optional().meta({ description: "The file's, for the list of imports" }),
      dateOrder: Order.optional(),
      enroll: Flag.optional().meta({ description: ENROLL }),
      encoding: z.enum(ENCODINGS).optional().meta({ description: 'Default: detected' }),
      preview: Flag.optional().meta({ description: 'Keep it as a draft, for a day' }),
    }),
    upload: { types: ['text/csv', '*/*'] },
    transaction: 'manual',
    status: 202,
    response: Import,
    async handle({ host, database, client, tenant, caller, query, upload, write }) {
      const { property = null, dateOrder = null, enroll = null, name = null } = query
      const properties = await readProperties(database, tenant)
      checkPlacing(properties, { property })
      const id = newId()
      await client.start(importerOf(host).expire, id, { key: id })
      try {
        const survey = await storeFile(client.blobs, id, linesOf(upload, query.encoding))
        const mapping = await findMapping(database, tenant, survey.columns, properties)
        const settings = { ...mapping, property, dateOrder, enroll }
        return await write(async (store) => {
          await store.database.rows(
            `INSERT INTO certeza.imports (id, tenant, name, status, settings, total, author, created_at)
             VALUES ($1, $2, $3, 'draft', $4::jsonb, $5, $6, certeza.now())`,
            [id, tenant, name, JSON.stringify(settings), survey.rows, caller.name],
          )
          if (query.preview) return readImport(store.database, tenant, id)
          return startImport(host, store, { tenant, id, settings }, survey)
        })
      } catch (error) {
        // After any other error the import may have been committed, and its run must decide.
        if (error instanceof Problem) await deleteFile(client.blobs, id)
        await endExpiry(host, client, id)
        throw error
      }
    },
  }),
  route({
    id: 'previewImport',
    method: 'get',
    path: '/imports/{id}/preview',
    summary: 'See how a draft would be read',
    roles: SENDERS,
    response: Preview,
    async handle({ database, client, tenant, params: { id } }) {
      const { settings } = await readDraft(database, tenant, id)
      const survey = await readSurvey(client.blobs, id)
      return understand(settings, survey, await readSetting(database, tenant)).preview
    },
  }),
  route({
    id: 'saveImportSettings',
    method: 'put',
    path: '/imports/{id}/settings',
    summary: "Change a draft's settings. Those left out stay",
    roles: SENDERS,
    body: Settings.partial(),
    response: Preview,
    async handle({ database, client, tenant, params: { id }, body }) {
      const settings = {
        ...(await readDraft(database, tenant, id, 'FOR UPDATE')).settings,
        ...body,
      }
      const [survey, setting] = [
        await readSurvey(client.blobs, id),
        await readSetting(database, tenant),
      ]
      checkSettings(settings, survey, setting)
      await database.rows('UPDATE certeza.imports SET settings = $2::jsonb WHERE id = $1', [
        id,
        JSON.stringify(settings),
      ])
      return understand(settings, survey, setting).preview
    },
  }),
  route({
    id: 'startImport',
    method: 'post',
    path: '/imports/{id}/start',
    summary: 'Load a draft, with any last changes to its settings',
    roles: SENDERS,
    body: Settings.partial(),
    status: 202,
    response: Import,
    async handle({ host, database, client, tenant, params: { id }, body }) {
      const settings = {
        ...(await readDraft(database, tenant, id, 'FOR UPDATE')).settings,
        ...body,
      }
      const survey = await readSurvey(client.blobs, id)
      return startImport(host, { database, client }, { tenant, id, settings }, survey)
    },
  }),
  route({
    id: 'cancelImport',
    method: 'post',
    path: '/imports/{id}/cancel',
    summary: 'Discard a draft, or stop a load. Rows that are loaded stay',
    roles: SENDERS,
    response: Import,
    async handle({ host, database, client, tenant, params: { id } }) {
      const { status } = await readImport(database, tenant, id, 'FOR UPDATE')
      if (status !== 'draft' && status !== 'loading') {
        throw new Problem('conflict', `This import has ended: it is ${status}.`)
      }
      await endImport(database, id, [status], 'cancelled')
      await endExpiry(host, client, id)
      return readImport(database, tenant, id)
    },
  }),
]
