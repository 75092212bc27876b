import { longerSide, type Raster } from '../image/raster.ts'
import { evenLight } from './light.ts'
import { eachStroke, fillOf, findMarks, heightOf, type Mark, widthOf } from './marks.ts'

/** Grey levels below which there is ink. What shows through from the other side is lighter. */
const INK = 165
export const FAINT_INK = 205

export interface Letter extends Mark {
  /** The nearest letter, which is nearly always in the same line. */
  next: Mark
}

export interface Inspection {
  /** Marks of a letter's size that have another beside them. */
  letters: Letter[]
  inkLevel: number
  blank: boolean
}

/** Looks at a grey picture without reading it. It whitens the paper and what lies around it. */
export function inspect(picture: Raster): Inspection {
  evenLight(picture)
  const dark = inspectAt(picture, INK)
  if (dark.letters.length >= 20) return dark
  const faint = inspectAt(picture, FAINT_INK)
  const better = faint.letters.length > Math.max(5, 2 * dark.letters.length)
  return better ? faint : dark
}

function inspectAt(picture: Raster, inkLevel: number): Inspection {
  const { width, height } = picture
  const side = longerSide(picture)
  const marks: Mark[] = []
  let covered = false
  for (const mark of findMarks(picture, inkLevel)) {
    const atEdge =
      mark.left < 2 || mark.top < 2 || mark.right > width - 2 || mark.bottom > height - 2
    const surrounds = atEdge && widthOf(mark) > 0.7 * width && heightOf(mark) > 0.7 * height
    if (surrounds && fillOf(mark) < 0.9) whiten(picture, mark)
    else marks.push(mark)
    covered ||= surrounds && fillOf(mark) > 0.7
  }
  const letters = lettersAmong(marks, picture)
  const drawn = marks.some((mark) => isFigure(mark, picture))
  return { letters, inkLevel, blank: !covered && !drawn && !isWriting(letters, side) }
}

export function lettersAmong(marks: Mark[], picture: Raster): Letter[] {
  const side = longerSide(picture)
  const smallest = Math.max(4, side / 450)
  const sized = marks.filter((mark) => {
    const long = extent(mark)
    return (
      long > smallest &&
      long < side / 4 &&
      long < 15 * thickness(mark) &&
      mark.area > 1.5 * smallest
    )
  })
  return pair(sized, side / 64)
}

export const extent = (mark: Mark): number => Math.max(widthOf(mark), heightOf(mark))
const thickness = (mark: Mark): number => Math.min(widthOf(mark), heightOf(mark))

/** Now and then two specks fall side by side. */
const isWriting = (letters: Letter[], side: number): boolean =>
  letters.filter((letter) => extent(letter) > side / 150 || fillOf(letter) < 0.6).length >= 2

/** Not a speck or a streak, nor the punched holes, staples and shadows of the margins. */
function isFigure(mark: Mark, picture: Raster): boolean {
  const x = (mark.left + mark.right) / 2 / picture.width
  const y = (mark.top + mark.bottom) / 2 / picture.height
  const central = Math.abs(x - 0.5) < 0.41 && Math.abs(y - 0.5) < 0.41
  const side = longerSide(picture)
  return central && extent(mark) > side / 50 && thickness(mark) > side / 100
}

function whiten({ data, width, height }: Raster, mark: Mark): void {
  eachStroke(mark, (y, start, end) => {
    for (let row = Math.max(0, y - 2); row <= Math.min(height - 1, y + 2); row += 2) {
      data.fill(255, row * width + Math.max(0, start - 3), row * width + Math.min(width, end + 3))
    }
  })
}

/** Each is compared only with those in the cells that it could reach. */
function pair(marks: Mark[], cell: number): Letter[] {
  const cells = new Map<number, Mark[]>()
  const [xOf, yOf] = [
    (mark: Mark): number => (mark.left + mark.right) / 2,
    (mark: Mark): number => (mark.top + mark.bottom) / 2,
  ]
  const keyOf = (x: number, y: number): number => Math.floor(y / cell) * 256 + Math.floor(x / cell)
  for (const mark of marks) {
    const key = keyOf(xOf(mark), yOf(mark))
    if (!cells.get(key)?.push(mark)) cells.set(key, [mark])
  }
  const letters: Letter[] = []
  for (const mark of marks) {
    const [x, y, size] = [xOf(mark), yOf(mark), extent(mark)]
    const reach = 1.6 * size
    let nearest = reach ** 2
    let next: Mark | undefined
    for (let row = y - reach; row < y + reach + cell; row += cell) {
      for (let key = keyOf(x - reach, row); key <= keyOf(x + reach, row); key++) {
        for (const other of cells.get(key) ?? []) {
          const distance = (xOf(other) - x) ** 2 + (yOf(other) - y) ** 2
          const alike = extent(other) < 2.5 * size && size < 2.5 * extent(other)
          if (other === mark || !alike || distance >= nearest) continue
          nearest = distance
          next = other
        }
      }
    }
    if (next) letters.push(Object.assign(mark, { next }))
  }
  return letters
}
