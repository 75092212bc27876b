import { images } from '../image/images.ts'
import { toJpeg, turn } from '../image/raster.ts'
import { chooseEngine } from '../ocr/engines.ts'
import { recognise } from '../ocr/recognise.ts'
import { pdfs } from '../pdf/pdfs.ts'
import type { Results, Task } from '../protocol.ts'
import type { Source } from './source.ts'

export async function perform(task: Task, source: Source): Promise<Results[keyof Results]> {
  const format = source.type === 'application/pdf' ? pdfs : images
  switch (task.kind) {
    case 'count':
      return format.count(source)
    case 'text':
      return format.text(source, task.page)
    case 'ocr': {
      const engine = await chooseEngine(task.settings)
      return recognise(await format.picture(source, task.page, { grey: true }), engine)
    }
    case 'draw': {
      const { pixels, angle } = task.drawing
      const picture = await format.picture(source, task.page, { pixels, grey: false })
      return toJpeg(await turn(picture, angle), pixels)
    }
  }
}
