import { detect } from 'chardet'
import iconv from 'iconv-lite'
import { Problem } from '../../server/http/problem.ts'

export const ENCODINGS = ['utf-8', 'utf-16', 'windows-1252', 'macintosh'] as const

const HEAD_BYTES = 262_144
const LONGEST_LINE = 65_536

const REFUSALS = {
  spreadsheet:
    'This is a spreadsheet or an archive, not a CSV file. In Excel, choose Save As and "CSV UTF-8".',
  not_csv: 'This is not a CSV file. Export the reservations as CSV, and send that file as it is.',
  no_rows: 'The file has no rows. It needs a row of column names, and one for each reservation.',
  line_too_long: `The file has a line of over ${LONGEST_LINE} characters. Check that it is a CSV file.`,
  too_many_columns: 'The file has over 500 columns. Delete those that are not needed.',
}

/** For a file of which nothing can be used. */
export function refusal(code: keyof typeof REFUSALS): Problem {
  const message = REFUSALS[code]
  const kind = code === 'spreadsheet' || code === 'not_csv' ? 'unsupported_type' : 'invalid'
  return new Problem(kind, message, [{ field: '', code, message }])
}

/** The lines of an upload, as many at a time as have come. */
export async function* linesOf(
  upload: AsyncIterable<Buffer>,
  encoding?: (typeof ENCODINGS)[number],
): AsyncGenerator<string[]> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined
  let rest = ''
  for await (const bytes of inBlocks(upload)) {
    if (!decoder) {
      checkKind(bytes)
      const name = encoding ?? detect(bytes) ?? ''
      if (!iconv.encodingExists(name)) throw refusal('not_csv')
      decoder = iconv.getDecoder(name)
    }
    // A CR at the end may be half of a CRLF.
    const lines = (rest + decoder.write(bytes)).split(/\r{0,2}\n|\r(?!\r?$)/)
    if (lines.some(({ length }) => length > LONGEST_LINE)) throw refusal('line_too_long')
    rest = lines.pop() ?? ''
    yield lines
  }
  yield [(rest + (decoder?.end() ?? '')).replace(/\r$/, '').replace('\x1a', '')]
}

async function* inBlocks(upload: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = []
  let size = 0
  for await (const chunk of upload) {
    chunks.push(chunk)
    size += chunk.length
    if (size < HEAD_BYTES) continue
    yield Buffer.concat(chunks)
    chunks = []
    size = 0
  }
  if (size > 0) yield Buffer.concat(chunks)
}

function checkKind(head: Buffer): void {
  const start = head.toString('latin1', 0, 512)
  if (['PK\x03\x04', '\xd0\xcf\x11\xe0', '\x1f\x8b'].some((mark) => start.startsWith(mark))) {
    throw refusal('spreadsheet')
  }
  const isOther = /^(%PDF|\x89PNG|\xff\xd8\xff|(\xef\xbb\xbf)?\s*(<[!?a-z]|\[?\s*\{))/i.test(start)
  const isForm = /^--.*\r\ncontent-disposition:/i.test(start)
  if (isOther || isForm || start.includes('\0\0\0\0')) throw refusal('not_csv')
}
