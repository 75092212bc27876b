import { checkInteger, checkOptions, invalidOption } from '../core/options.ts'
import type { Module } from '../server/module.ts'
import { Entry } from './catalogue/entry.ts'
import type { ModelOptions } from './catalogue/llm/endpoint.ts'
import { modelEntries } from './catalogue/llm/entries.ts'
import { documentChores } from './chores.ts'
import { Desk } from './desk.ts'
import { dossierRoutes, dossierWorkflows } from './dossiers/index.ts'
import { dossierTables } from './dossiers/tables.ts'
import { erasureWorkflows } from './erasure/workflows.ts'
import { documentRoutes } from './routes/index.ts'
import { documentWorkflow } from './run/document.ts'
import { reviewWorkflow } from './run/review.ts'
import { sectionWorkflow } from './run/section.ts'
import { documentTables } from './store/tables.ts'

export interface DocumentsOptions {
  /** Your own entries of the catalogue. Give the same ones to every server and worker. */
  entries?: readonly Entry[]
  /** The endpoint of `llm-classify` and `llm-extract`. Give it to every server and worker. */
  model?: ModelOptions
  /** How many child processes parse and OCR here. Default: one for each core, up to 8. */
  processes?: number
  /** How many steps may OCR at once, across all workers. Default: `processes`. */
  slots?: number
}

/** Documents and dossiers, as a module for `createServer`. */
export function documents(options: DocumentsOptions = {}): Module {
  checkOptions('documents', options, ['entries', 'model', 'processes', 'slots'])
  const { entries = [], processes, slots } = options
  if (!Array.isArray(entries) || !entries.every((entry) => entry instanceof Entry)) {
    throw invalidOption('entries', entries, 'an array of what catalogueEntry() returns')
  }
  if (processes !== undefined) checkInteger('processes', processes, 1)
  if (slots !== undefined) checkInteger('slots', slots, 1)
  const added = [...modelEntries(options.model), ...entries]
  return {
    name: 'documents',
    migrations: { module: 'documents', steps: [[documentTables, dossierTables].join(';\n')] },
    events: ['document.finished', 'dossier.verdict'],
    routes: [...documentRoutes, ...dossierRoutes],
    chores: documentChores,
    open(host) {
      const desk = new Desk(host, { entries: added, processes, slots })
      const section = sectionWorkflow(desk)
      return {
        workflows: [
          documentWorkflow(desk, section),
          section,
          reviewWorkflow(host),
          ...erasureWorkflows(host),
          ...dossierWorkflows(host),
        ],
        effects: [...desk.effects.values()],
        close: async () => desk.reader.retire(),
      }
    },
  }
}
