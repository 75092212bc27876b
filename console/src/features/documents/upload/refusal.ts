import { Problem, problemText } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'

function causeOf(error: Error): 'empty' | 'wrong_type' | 'too_large' | undefined {
  if (!(error instanceof Problem)) return undefined
  if (error.code === 'too_large') return 'too_large'
  if (error.code === 'unsupported_type') return 'wrong_type'
  return error.errors[0]?.code === 'empty' ? 'empty' : undefined
}

/** Why an upload was not taken, and what to do. Without `detail`, these words say it all. */
export function refusalText(error: Error): { title: string; next: string; detail?: string } {
  if (
    error instanceof Problem &&
    error.code === 'invalid' &&
    error.errors[0]?.field === 'dossier'
  ) {
    return { title: t('upload.unknownDossier.title'), next: t('upload.unknownDossier.next') }
  }
  const cause = causeOf(error)
  if (!cause) return { ...problemText(error), detail: error.message }
  return {
    title: t(`failure.${cause}.title`),
    next: t(`failure.${cause}.next`),
    // Only the server knows its limits.
    detail: cause === 'too_large' ? error.message : undefined,
  }
}
