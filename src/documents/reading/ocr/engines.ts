import type { OcrSettings } from '../types.ts'
import { bundledEngine } from './bundled.ts'
import { programEngine } from './program.ts'
import type { Engine } from './tesseract.ts'

export function chooseEngine({ engine, languages }: OcrSettings): Promise<Engine> {
  return (engine === 'tesseract' ? programEngine : bundledEngine)([...new Set(languages)])
}
