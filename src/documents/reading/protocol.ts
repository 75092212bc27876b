import type { Fault } from '../model/faults.ts'
import type { FileType, PageText } from '../model/page.ts'
import type { Drawing, OcrSettings } from './types.ts'

export type Task =
  | { kind: 'count' }
  | { kind: 'text'; page: number }
  | { kind: 'ocr'; page: number; settings: OcrSettings }
  | { kind: 'draw'; page: number; drawing: Drawing }

export interface Results {
  count: number
  text: PageText
  ocr: PageText
  draw: Buffer
}

export interface FileFacts {
  id: string
  type: FileType
  size: number
}

export type ToChild =
  | { is: 'job'; task: Task; file: FileFacts }
  /** Without bytes if they could not be read. */
  | { is: 'range'; request: number; bytes?: Uint8Array }

export type Outcome =
  | { value: Results[keyof Results] }
  /** Without a fault, it is worth a retry. */
  | { message: string; fault?: Fault }

export type FromChild =
  | { is: 'range'; request: number; file: string; start: number; length: number }
  | { is: 'done'; outcome: Outcome; residentBytes: number }

/** A child's watchdog writes here just before it kills the child for its memory. */
export const ALARM_FD = 4
