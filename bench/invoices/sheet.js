import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import * as fontkit from '@cantoo/fontkit'
import {
  beginText,
  endText,
  grayscale,
  moveText,
  PDFDocument,
  PDFHexString,
  setFontAndSize,
  showText,
} from '@cantoo/pdf-lib'

export const FONT_FOLDER = join(
  dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json')),
  'standard_fonts/',
)

const liberation = (style) => readFileSync(`${FONT_FOLDER}LiberationSans-${style}.ttf`)
const FAMILIES = {
  helvetica: ['Helvetica', 'Helvetica-Bold'],
  times: ['Times-Roman', 'Times-Bold'],
  courier: ['Courier', 'Courier-Bold'],
  liberation: [liberation('Regular'), liberation('Bold')],
}
const GLYPHLESS_EM = 0.6

/** A PDF to draw on, in points from the top left. Text that overlaps or leaves the page is an error. */
export async function openSheet({ family, size: baseSize, paper }) {
  const pdf = await PDFDocument.create({ updateMetadata: false })
  pdf.registerFontkit(fontkit)
  const embed = (name) =>
    Promise.all(
      FAMILIES[name].map(async (source) => {
        const font = await pdf.embedFont(source, { subset: true })
        return { font, has: new Set(font.getCharacterSet()) }
      }),
    )
  const families = [await embed(family), await embed('liberation')]
  const glyphless = glyphlessFont(pdf)
  const [width, height] = paper
  let page
  let taken

  /** Runs of one font each, as a word processor falls back for a character that a font lacks. */
  function runsOf(text, { bold, size = baseSize }) {
    const faces = families.map((pair) => pair[bold ? 1 : 0])
    const runs = []
    for (const character of text.replace(/\s/g, ' ')) {
      const font = faces.find(({ has }) => has.has(character.codePointAt(0)))?.font
      if (runs.length === 0 || runs.at(-1).font !== font) runs.push({ font, text: '', width: 0 })
      runs.at(-1).text += character
      runs.at(-1).width += font?.widthOfTextAtSize(character, size) ?? GLYPHLESS_EM * size
    }
    return runs
  }

  const sheet = {
    width,
    height,
    size: baseSize,
    /** From one line's top to the next. */
    leading: baseSize * 1.5,
    /** Whether some character is only in the text layer, so that a scan would not show it. */
    lacksGlyphs: false,
    newPage() {
      page = pdf.addPage(paper)
      taken = []
    },
    measure: (text, style = {}) => runsOf(text, style).reduce((sum, run) => sum + run.width, 0),
    /** Gives the right edge. `x` is the left, the middle or the right, by `align`. */
    text(text, x, top, style = {}) {
      const { size = baseSize, align = 'left', grey = 0 } = style
      const length = sheet.measure(text, style)
      let left = x - length * { left: 0, center: 0.5, right: 1 }[align]
      claim({ text, left, top, right: left + length, bottom: top + size * 0.9 })
      const y = height - top - size * 0.8
      for (const { font, text: run, width } of runsOf(text, style)) {
        if (font) page.drawText(run, { x: left, y, size, font, color: grayscale(grey) })
        else drawGlyphless(run, left, y, size)
        left += width
      }
      return left
    },
    rule(x1, y1, x2, y2, dashArray) {
      const [start, end] = [
        { x: x1, y: height - y1 },
        { x: x2, y: height - y2 },
      ]
      page.drawLine({ start, end, thickness: 0.6, color: grayscale(0.2), dashArray })
    },
    /** Filled with a `shade` from 0 (black) to 1, else outlined. */
    box(x, top, across, down, shade) {
      const paint =
        shade === undefined
          ? { borderWidth: 0.6, borderColor: grayscale(0.2) }
          : { color: grayscale(shade) }
      page.drawRectangle({ x, y: height - top - down, width: across, height: down, ...paint })
    },
    save: async () => Buffer.from(await pdf.save()),
  }

  function claim(box) {
    const under = taken.find(
      (other) =>
        box.left < other.right &&
        other.left < box.right &&
        box.top < other.bottom &&
        other.top < box.bottom,
    )
    if (under) throw new Error(`"${box.text}" is drawn over "${under.text}".`)
    if (box.left < 5 || box.right > width - 5 || box.bottom > height - 5)
      throw new Error(`"${box.text}" leaves the page.`)
    taken.push(box)
  }

  function drawGlyphless(text, x, y, size) {
    sheet.lacksGlyphs = true
    const key = page.node.newFontDictionary('Glyphless', glyphless)
    const codes = PDFHexString.of(Buffer.from(text, 'utf16le').swap16().toString('hex'))
    page.pushOperators(
      beginText(),
      setFontAndSize(key, size),
      moveText(x, y),
      showText(codes),
      endText(),
    )
  }

  sheet.newPage()
  return sheet
}

/** Puts any character in the text layer: its codes are Unicode's, and it embeds no shapes. */
function glyphlessFont({ context }) {
  const font = { Type: 'Font', BaseFont: 'Glyphless' }
  const FontDescriptor = {
    Type: 'FontDescriptor',
    FontName: 'Glyphless',
    Flags: 4,
    Ascent: 800,
    Descent: -200,
  }
  const descendant = { ...font, Subtype: 'CIDFontType2', DW: GLYPHLESS_EM * 1000, FontDescriptor }
  return context.register(
    context.obj({
      ...font,
      Subtype: 'Type0',
      Encoding: 'Identity-H',
      ToUnicode: 'Identity-H',
      DescendantFonts: [descendant],
    }),
  )
}
