export const REVIEW = 'documents.dossier'
export const DECISION = 'documents.decision'
export const REQUEST = 'documents.request'

/** It carries nothing: a review that gets it looks at its dossier again. */
export const CHANGED = 'changed'

export const VERDICT_EVENT = 'dossier.verdict'

/** The kind of a dossier type among the definitions. */
export const TYPE_KIND = 'dossier type'
