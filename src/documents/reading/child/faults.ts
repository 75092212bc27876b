import { DocumentFault } from '../../model/faults.ts'
import { LIMITS } from '../../model/limits.ts'

export const damaged = (what: string): DocumentFault =>
  new DocumentFault(
    'damaged',
    `The ${what} is damaged or incomplete. Scan, export or download it again, and upload that.`,
  )

export const tooManyPixels = (most: number): DocumentFault =>
  new DocumentFault(
    'too_large',
    `The file holds an image of more than ${most / 1e6} million pixels. ` +
      'Scan or export it again at 300 dpi or less.',
  )

export const tooManyPages = (): DocumentFault =>
  new DocumentFault(
    'too_large',
    `The file has more than ${LIMITS.pages} pages. Divide it, and upload the parts.`,
  )

export const noSuchPage = (page: number, pages: number): DocumentFault =>
  new DocumentFault('bad_configuration', `There is no page ${page}: the file has ${pages}.`)
