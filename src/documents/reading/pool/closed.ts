import { CertezaError } from '../../../core/errors.ts'

export const closed = (): CertezaError =>
  new CertezaError('closed', 'The reader of documents was closed before it had read this page.')
