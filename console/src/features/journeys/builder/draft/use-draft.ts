import { readSessionStorageValue, useWindowEvent } from '@mantine/hooks'
import { useEffect, useState, useSyncExternalStore } from 'react'
import { apiUrl, createApi } from '../../../../api/client.ts'
import { refresh, remember, toast, useTenant } from '../../../../ui/index.ts'
import type { Journey } from '../../model/types.ts'
import { t } from '../texts/index.ts'
import { Draft, type DraftPorts, type Unsaved } from './draft.ts'

/** Drafts that were left while saving. Coming back takes one up, or it would conflict with itself. */
const leaving = new Map<string, Draft>()

const keyOf = (tenant: string, id: string): string => `certeza-draft ${tenant} ${id}`

function open(tenant: string, stored: Journey, canEdit: boolean): Draft {
  const api = createApi(tenant)
  const path = { id: stored.id }
  const key = keyOf(tenant, stored.id)
  const ports: DraftPorts = {
    read: () => api.get('/journeys/{id}', { path }),
    async save({ journey, revision }) {
      const saved = await api.put('/journeys/{id}', { path, body: { ...journey, revision } })
      remember(apiUrl(tenant, '/journeys/{id}', { path }), saved)
      void refresh()
      return saved
    },
    keep(unsaved) {
      if (!canEdit) return
      sessionStorage.removeItem(key)
      try {
        if (unsaved) sessionStorage.setItem(key, JSON.stringify(unsaved))
      } catch {
        // A full storage must not stop the editing, or the saving.
      }
    },
  }
  return new Draft(stored, ports, canEdit ? readSessionStorageValue<Unsaved>({ key }) : undefined)
}

export function useDraft(stored: Journey, canEdit: boolean): Draft {
  const tenant = useTenant()
  const key = keyOf(tenant, stored.id)
  const [draft] = useState(() => leaving.get(key) ?? open(tenant, stored, canEdit))
  useSyncExternalStore(draft.subscribe, () => draft.state)

  useEffect(() => {
    if (draft.receive(stored)) toast(t('save.updated', { name: stored.updatedBy }), 'info')
  }, [draft, stored])

  useEffect(() => {
    void draft.flush()
    return () => {
      leaving.set(key, draft)
      void draft.flush().then((saved) => {
        leaving.delete(key)
        if (!saved) toast(t('save.leftUnsaved'), 'warn')
      })
    }
  }, [draft, key])

  useWindowEvent('beforeunload', (event) => {
    if (draft.isSaved) return
    void draft.flush()
    event.preventDefault()
  })
  return draft
}
