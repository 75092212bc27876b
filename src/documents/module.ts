import { checkInteger, checkOptions, invalidOption } from '../core/options.ts'
import type { Module } from '../server/module.ts'
import { Entry } from './catalogue/entry.ts'
import { Desk } from './desk.ts'
import { dossierRoutes, dossierWorkflows } from './dossiers/index.ts'
import { dossierTables } from './dossiers/tables.ts'
import { documentWorkflow } from './run/document.ts'
import { sectionWorkflow } from './run/section.ts'
import { documentTables } from './store/tables.ts'

export interface DocumentsOptions {
  /** Your own entries of the catalogue. Give the same ones to every server and worker. */
  entries?: readonly Entry[]
  /** How many child processes parse and OCR here. Default: one for each core, up to 8. */
  processes?: number
  /** How many steps may OCR at once, across all workers. Default: `processes`. */
  slots?: number
}

/** Documents and dossiers, as a module for `createServer`. */
export function documents(options: DocumentsOptions = {}): Module {
  checkOptions('documents', options, ['entries', 'processes', 'slots'])
  const { entries = [], processes, slots } = options
  if (!Array.isArray(entries) || !entries.every((entry) => entry instanceof Entry)) {
    throw invalidOption('entries', entries, 'an array of what catalogueEntry() returns')
  }
  if (processes !== undefined) checkInteger('processes', processes, 1)
  if (slots !== undefined) checkInteger('slots', slots, 1)
  return {
    name: 'documents',
    migrations: { module: 'documents', steps: [[documentTables, dossierTables].join(';\n')] },
    events: ['document.finished', 'dossier.verdict'],
    routes: [...dossierRoutes],
    open(host) {
      const desk = new Desk(host, { entries, processes, slots })
      const section = sectionWorkflow(desk)
      return {
        workflows: [documentWorkflow(desk, section), section, ...dossierWorkflows(host)],
        effects: [...desk.effects.values()],
        close: () => desk.reader.close(),
      }
    },
  }
}
