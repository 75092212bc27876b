import { Checkbox, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import {
  ActionDialog,
  type Api,
  CopyableId,
  Facts,
  fieldError,
  NoteField,
  Notice,
  oneOf,
  ProblemNotice,
  useGo,
} from '../../ui/index.ts'
import type { Effect, EffectAction } from './data.ts'
import { CorrectionFields, ProofFields } from './fields.tsx'
import { useIsAwaited, useResultForm } from './result-form.ts'
import { Risk } from './risk.tsx'
import { t } from './texts/index.ts'

export interface Draft {
  note?: string
  reference?: string
  /** The result or the corrected input, once it has been edited. */
  edited?: { value: unknown }
  goesWithout?: boolean
}

const ROUTES = {
  recover: '/effects/{id}/recover',
  confirm: '/effects/{id}/confirm',
  declareNotStarted: '/effects/{id}/declare-not-started',
  correct: '/effects/{id}/correct',
  authorizeNew: '/effects/{id}/authorize-new',
  abandon: '/effects/{id}/abandon',
} as const

export const actionLabel = (action: EffectAction, effect: Effect): string =>
  t(givesResult(action, effect) ? 'giveResult.label' : `action.${action}.label`)

const givesResult = (action: EffectAction, { certainty }: Effect): boolean =>
  action === 'confirm' && certainty === 'confirmed'

function submitLabel(action: EffectAction, effect: Effect): string {
  if (action === 'recover') return t(`recovery.${effect.recovery ?? 'lookup'}.submit`)
  return t(givesResult(action, effect) ? 'giveResult.submit' : `action.${action}.submit`)
}

export function whatItDoes(action: EffectAction, effect: Effect): string {
  if (action === 'recover') return t(`recovery.${effect.recovery ?? 'lookup'}.does`)
  if (givesResult(action, effect)) return t('giveResult.does', { step: effect.step })
  if (action === 'declareNotStarted' && effect.state === 'closed') return t('onlyRecords')
  return t(`action.${action}.does`)
}

interface DecisionProps {
  action: EffectAction
  seen: Effect
  draft: Draft
  onChange: (draft: Draft) => void
  onClose: () => void
}

export function DecisionDialog(props: DecisionProps): ReactNode {
  const { action, seen, draft, onChange, onClose } = props
  const go = useGo()
  const { form, error: unread } = useResultForm(seen.name, action === 'confirm')
  const { value } = draft.edited ?? { value: action === 'correct' ? seen.input : form?.blank }
  const edit = (to: unknown): void => onChange({ ...draft, edited: { value: to } })
  // Nothing checks a result that has no schema, so an example's blanks are never sent as one.
  const isBlank = form?.from === 'example' && !draft.edited
  const result = isBlank ? undefined : value
  const asksToGoWithout = useIsAwaited(seen, action === 'confirm') && isBlank
  const replacesResult = givesResult(action, seen) && !seen.error
  const lacksResult = replacesResult ? result === undefined : asksToGoWithout && !draft.goesWithout
  const note = draft.note?.trim() || undefined
  const reasoned = oneOf(['declareNotStarted', 'authorizeNew'], action)

  function act(api: Api): Promise<Effect> {
    const path = { id: seen.id }
    const body = { note, revision: seen.revision }
    if (action === 'correct') {
      return api.post(ROUTES.correct, { path, body: { ...body, input: value ?? null } })
    }
    if (action !== 'confirm') return api.post(ROUTES[action], { path, body })
    const reference = draft.reference?.trim() || undefined
    return api.post(ROUTES.confirm, { path, body: { ...body, reference, result } })
  }

  return (
    <ActionDialog
      title={actionLabel(action, seen)}
      submit={submitLabel(action, seen)}
      done={t(`action.${action}.done`)}
      size={action === 'correct' ? 'xl' : 'lg'}
      danger={action === 'authorizeNew'}
      disabled={(reasoned && !note) || (action === 'confirm' && (!form || lacksResult))}
      {...{ act, onClose }}
      onDone={({ id }) => {
        onChange({})
        if (id !== seen.id) go(['effects', id])
      }}
    >
      {(error) => (
        <>
          <div>
            <Text size="sm" mb={6}>
              {whatItDoes(action, seen)}
            </Text>
            <Risk action={action} />
          </div>
          {reasoned && <Notice tone="warn">{t(`action.${reasoned}.warning`)}</Notice>}
          {replacesResult && <Notice tone="warn">{t('giveResult.warning')}</Notice>}
          {action !== 'correct' && action !== 'authorizeNew' && (
            <Facts facts={[{ label: t('key'), value: <CopyableId id={seen.key} /> }]} />
          )}
          {action === 'confirm' && <ProblemNotice error={unread} />}
          {action === 'confirm' && !unread && (
            <ProofFields
              {...{ form, value, error }}
              reference={draft.reference ?? ''}
              onReference={(reference) => onChange({ ...draft, reference })}
              onChange={edit}
            />
          )}
          {asksToGoWithout && !replacesResult && (
            <Checkbox
              label={t('goWithout')}
              checked={draft.goesWithout ?? false}
              onChange={({ target }) => onChange({ ...draft, goesWithout: target.checked })}
            />
          )}
          {action === 'correct' && <CorrectionFields {...{ seen, value, error }} onChange={edit} />}
          <NoteField
            {...(reasoned && { label: t(`action.${reasoned}.note`), required: true })}
            value={draft.note ?? ''}
            error={fieldError(error, 'note')}
            onChange={(text) => onChange({ ...draft, note: text })}
          />
          {action === 'authorizeNew' && <Checkbox required label={t('acceptRisk')} />}
        </>
      )}
    </ActionDialog>
  )
}
