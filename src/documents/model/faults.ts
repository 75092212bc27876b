import { PermanentError } from '../../core/errors.ts'

export const FAULTS = [
  'empty',
  'wrong_type',
  'damaged',
  'locked',
  'too_large',
  'missing_file',
  'bad_configuration',
  'not_installed',
] as const

export type Fault = (typeof FAULTS)[number]

/** What no retry can mend. Its message is stored in journals, so it never quotes the document. */
export class DocumentFault extends PermanentError {
  override name = 'DocumentFault'
  readonly code: Fault

  constructor(code: Fault, message: string) {
    super(message)
    this.code = code
  }
}
