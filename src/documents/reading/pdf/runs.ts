import type { PDFPageProxy } from 'pdfjs-dist'
import type { Matrix } from './matrix.ts'
import type { Survey } from './survey.ts'

/** Text on one baseline, in one font. */
export interface Run {
  text: string
  /** From ems, with the start of the baseline as their origin, to the page's space. */
  matrix: Matrix
  /** In ems. */
  width: number
  widths?: Map<string, number>
  rightToLeft?: boolean
}

/** What is used of pdf.js's annotations, which it does not describe. */
interface Annotation {
  subtype: string
  rect: [left: number, bottom: number, right: number, top: number]
  rotation?: number
  hidden?: boolean
  password?: boolean
  fieldType?: string
  fieldValue?: string | string[] | null
  options?: { exportValue: string; displayValue: string }[]
  exportValue?: string
  buttonValue?: string
  multiLine?: boolean
  textAlignment?: number | null
  textContent?: string[]
  defaultAppearanceData?: { fontSize?: number }
}

export const AVERAGE_EMS = 0.53
const LEADING = 1.15
const PADDING = 2

export async function runsOf(page: PDFPageProxy, { widths }: Survey): Promise<Run[]> {
  const runs: Run[] = []
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || item.str === '') continue
    const matrix = item.transform as Matrix
    const em = Math.hypot(matrix[0], matrix[1])
    const run = { text: item.str, matrix, width: item.width / em }
    if (item.dir === 'ttb') runs.push(downwards(run, item.height / em))
    else runs.push({ ...run, widths: widths.get(item.fontName), rightToLeft: item.dir === 'rtl' })
  }
  return runs.concat(((await page.getAnnotations()) as Annotation[]).flatMap(filledRuns))
}

function downwards({ text, matrix: [a, b, c, d, e, f] }: Run, width: number): Run {
  return { text, width, matrix: [-c, -d, a, b, e - a * 0.3, f - b * 0.3] }
}

function typedText(field: Annotation): string {
  const { subtype, fieldType, fieldValue, options } = field
  if (subtype === 'FreeText') return field.textContent?.join('\n') ?? ''
  if (subtype !== 'Widget' || field.hidden || field.password || !fieldValue) return ''
  if (fieldType === 'Btn') {
    return fieldValue !== 'Off' && fieldValue === (field.exportValue ?? field.buttonValue)
      ? 'X'
      : ''
  }
  const shown = (value: string): string =>
    options?.find((option) => option.exportValue === value)?.displayValue ?? value
  return fieldType === 'Tx' || fieldType === 'Ch' ? [fieldValue].flat().map(shown).join(', ') : ''
}

/** A form's values are not part of the page's text. They are laid out as a viewer would. */
function filledRuns(field: Annotation): Run[] {
  const text = typedText(field).trim()
  if (text === '') return []
  const [left, bottom, right, top] = field.rect
  const radians = ((field.rotation ?? 0) * Math.PI) / 180
  const [cos, sin] = [Math.round(Math.cos(radians)), Math.round(Math.sin(radians))]
  const [across, up] = sin === 0 ? [right - left, top - bottom] : [top - bottom, right - left]
  const room = Math.max(across - 2 * PADDING, 1)
  const flows = field.multiLine || field.subtype === 'FreeText'
  const wanted = field.defaultAppearanceData?.fontSize || 12
  const lines = flows ? wrap(text, room / wanted / AVERAGE_EMS) : [text]
  const size = Math.min(wanted, up / lines.length / LEADING)
  return lines.map((line, index) => {
    const length = Math.min(room, line.length * AVERAGE_EMS * size)
    // From the middle of the widget.
    const x = -room / 2 + ((field.textAlignment ?? 0) / 2) * (room - length)
    const y = flows ? up / 2 - size * (LEADING * index + 0.95) : -0.3 * size
    const [e, f] = [(left + right) / 2 + x * cos - y * sin, (bottom + top) / 2 + x * sin + y * cos]
    const matrix: Matrix = [size * cos, size * sin, -size * sin, size * cos, e, f]
    return { text: line, matrix, width: length / size }
  })
}

function wrap(text: string, columns: number): string[] {
  return text.split(/\r\n?|\n/).flatMap((paragraph) => {
    const lines: string[] = []
    for (const word of paragraph.split(' ')) {
      const line = lines.at(-1)
      if (line === undefined || line.length + word.length >= columns) lines.push(word)
      else lines[lines.length - 1] = `${line} ${word}`
    }
    return lines
  })
}
