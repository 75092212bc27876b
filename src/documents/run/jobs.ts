export const DOCUMENT = 'documents.document'
export const SECTION = 'documents.section'
export const REVIEW = 'documents.review'
export const ERASURE = 'documents.erasure'
export const TRIAL_EXPIRY = 'documents.trial-expiry'

/** A run's input. It holds references only, and pins the pipeline. */
export interface DocumentJob {
  document: string
  version: number
  pipeline: string
  pipelineVersion: number
}

export interface SectionJob extends DocumentJob {
  section: number
}

/** For the steps that write our own tables: giving up would leave a document in flight for good. */
export const STUBBORN = { retry: { attempts: 200, maxDelay: '10m' } } as const

/** For those that read blobs on an entry's behalf. They wait out some minutes of an outage. */
export const PATIENT = { retry: { attempts: 12, maxDelay: '1m' } } as const
