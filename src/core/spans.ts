import type * as OpenTelemetry from '@opentelemetry/api'

/** Ids, names and counts. Never a payload, nor an error's message, which may quote one. */
export type SpanFacts = OpenTelemetry.Attributes

export interface SpanEnding {
  outcome: string
  /** The name of the error, if it failed. */
  failure?: string
}

let api: typeof OpenTelemetry | undefined

/** Workers call it as they start, so that a program which only starts runs never loads the API. */
export async function loadSpans(): Promise<void> {
  api ??= await import('@opentelemetry/api')
}

/**
 * Runs `work`, which must not reject, inside a span. Each begins a trace: a run outlives any trace,
 * and what is active in a worker belongs to whichever request happened to wake it.
 */
export function inSpan<Result>(
  name: string,
  attributes: SpanFacts,
  work: () => Promise<Result>,
  endingOf: (result: Result) => SpanEnding,
): Promise<Result> {
  const { context, trace, ROOT_CONTEXT, SpanStatusCode } = api as typeof OpenTelemetry
  const span = trace.getTracer('certeza').startSpan(name, { attributes }, ROOT_CONTEXT)
  // With no SDK registered, an active span would only be garbage.
  if (!trace.isSpanContextValid(span.spanContext())) return work()
  return context.with(trace.setSpan(ROOT_CONTEXT, span), work).then((result) => {
    const { outcome, failure } = endingOf(result)
    span.setAttribute('certeza.outcome', outcome)
    if (failure !== undefined) {
      span.setAttribute('error.type', failure).setStatus({ code: SpanStatusCode.ERROR })
    }
    span.end()
    return result
  })
}

/** An error's name as far as it is a class's: code may have put a receiver's words there. */
export function errorType({ name }: { name: unknown }): string {
  return typeof name === 'string' && /^[A-Za-z]\w{0,63}$/.test(name) ? name : 'Error'
}
