/** The properties of a model's JSON object that are text or numbers, as text. */
export type Answer = ReadonlyMap<string, string>

const END_OF_THOUGHT = '</think>'

/** Finds the object in a message, whatever is said around it. Empty if there is no whole one. */
export function answerIn(content: unknown): Answer {
  const said = withoutThoughts(textIn(content))
  const [, fenced = ''] = said.split('```', 2)
  const entries = Object.entries(objectIn(said) ?? objectIn(fenced) ?? {})
  return new Map(
    entries
      .filter(([, value]) => typeof value === 'string' || typeof value === 'number')
      .map(([key, value]) => [key, String(value).trim()] as const)
      .filter(([, value]) => value !== ''),
  )
}

/** A refusal has null, and some providers give a list of parts. */
function textIn(content: unknown): string {
  const parts = Array.isArray(content) ? content.map((part) => part?.text) : [content]
  return parts.filter((part) => typeof part === 'string').join('')
}

/** Local servers may leave a model's reasoning in, and it holds drafts that the model discarded. */
function withoutThoughts(text: string): string {
  const end = text.indexOf(END_OF_THOUGHT)
  if (end >= 0) return text.slice(end + END_OF_THOUGHT.length)
  return text.trimStart().startsWith('<think>') ? '' : text
}

function objectIn(text: string): object | undefined {
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
  } catch {
    return undefined
  }
}
