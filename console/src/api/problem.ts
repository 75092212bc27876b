import type { Schema } from './types.ts'

type Document = Schema<'Problem'>
export type ProblemCode = Document['code'] | 'unreachable' | 'no_cookie'

/** What went wrong with a request: the server's problem document, or `unreachable`. */
export class Problem extends Error {
  override name = 'Problem'
  /** 0 when no answer came. */
  readonly status: number
  readonly code: ProblemCode
  /** `field` is a dotted path, such as `input.address.zip`. */
  readonly errors: NonNullable<Document['errors']>

  constructor(
    status: number,
    document: { code?: ProblemCode } & Pick<Partial<Document>, 'detail' | 'errors'>,
  ) {
    super(document.detail)
    this.status = status
    this.code = document.code ?? 'internal'
    this.errors = document.errors ?? []
  }

  /** The server said no, so nothing was done. After any other problem, it may have been. */
  get refused(): boolean {
    return this.status >= 400 && this.status < 500
  }
}
