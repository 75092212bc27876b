import { defineTexts } from '../../../ui/index.ts'
import { en } from './en.ts'
import { es } from './es.ts'

export const t = defineTexts('pipelines', { en, es })
