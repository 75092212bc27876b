export { type Action, useAction } from '../api/action.ts'
export { refresh, remember } from '../api/cache.ts'
export { type Api, apiUrl } from '../api/client.ts'
export { useMaking } from '../api/making.ts'
export { Problem } from '../api/problem.ts'
export { type Paged, useGet, usePaged, WHOLE } from '../api/reads.ts'
export { type Role, useCan, useSession, useTenant } from '../api/session.ts'
export type { Body, Query, Reply, Schema } from '../api/types.ts'
export { postForm } from '../api/upload.ts'
export { decimalMark } from '../i18n/decimal-mark.ts'
export {
  formatDate,
  formatDay,
  formatDuration,
  formatList,
  formatName,
  formatNumber,
  formatRelative,
} from '../i18n/format.ts'
export { language, locale, useLanguage } from '../i18n/language.ts'
export { defineTexts } from '../i18n/texts.ts'
export { type Feature, ServedFeatures, type TaskSubject } from '../shell/feature.ts'
export { ActionButton, ActionDialog, Allowed, Dialog } from './actions.tsx'
export {
  Badge,
  CERTAINTY_LOOKS,
  CertaintyBadge,
  type Look,
  Medallion,
  type RunStatus,
  STATUS_LOOKS,
  StatusBadge,
  statusLabel,
} from './badge.tsx'
export { CopyableId, CopyButton, shortId } from './copy.tsx'
export { blankOf, emptied } from './form/shape.ts'
export { ValueForm } from './form/value-form.tsx'
export { type Destination, PlainLink, TextLink } from './link.tsx'
export { type Filters, oneOf, type Place, useFilters, useGo, useParam } from './location.ts'
export { freeId, idFrom, isId, newId, plain } from './names.ts'
export { NoteField, Quote } from './note.tsx'
export { Notice, toast } from './notice.tsx'
export { NumberBox } from './number-box.tsx'
export { BackLink, Card, EmptyState, LinkTabs, PageHeader } from './page.tsx'
export {
  FAULTS,
  fieldError,
  Loaded,
  Loading,
  ProblemNotice,
  problemText,
  toastProblem,
} from './problem.tsx'
export { SearchBox } from './search-box.tsx'
export { SearchSelect } from './search-select.tsx'
export { SecretDialog } from './secret.tsx'
export { ErrorText, Standing } from './standing.tsx'
export { type Column, DataTable, PagedTable, Pager } from './table.tsx'
export { t as common } from './texts/index.ts'
export { RelativeTime, Time, useNow } from './time.tsx'
export { Facts, ValueView } from './value.tsx'
