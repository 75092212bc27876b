import type { Command } from 'commander'
import { actCommand, answer, apiCommand, apiOf, list, listCommand } from '../api/command.ts'
import { plain } from '../terminal.ts'
import { DOCUMENT_COLUMNS, type Document, documentView } from '../views/documents.ts'
import { wholeNumber } from './options.ts'

const VERSION = [
  '--version <number>',
  'by default, the newest',
  wholeNumber(1, 999_999_999),
] as const

export function addDocumentCommands(program: Command): void {
  const documents = program.command('documents').description('upload, list and read documents')

  actCommand(
    documents,
    'add <file...>',
    'upload each file as a document, and wait until it is read',
  )
    .option('--pipeline <id>', 'how to read them (default: "default")')
    .option('--dossier <id>', 'file them in this dossier')
    .option('--together', 'the files are the pages of one document, as the two sides of an ID')
    .option('--no-wait', 'end once they are uploaded')
    .action(async (files, flags) =>
      (await import('../documents/add.ts')).addDocuments(files, flags),
    )

  listCommand(documents, 'list', 'list documents, newest first')
    .option('--status <status>', 'with this status, such as in_review or failed')
    .option('--pipeline <id>', 'of this pipeline')
    .option('--dossier <id>', 'of this dossier')
    .action((flags) => {
      const { status, pipeline, dossier } = flags
      return list(flags, ['documents'], { status, pipeline, dossier }, DOCUMENT_COLUMNS)
    })

  apiCommand(documents, 'show <id>', "show a document's sections and fields")
    .option(...VERSION)
    .action(async (id, flags) => {
      const query = { version: flags.version }
      answer(flags, await apiOf(flags).get<Document>(['documents', id], query), documentView)
    })

  apiCommand(documents, 'text <id>', "print a document's text")
    .option(...VERSION)
    .option('--section <id>', 'of this section only')
    .action(async (id, flags) => {
      const call = { query: { version: flags.version, section: flags.section }, isText: true }
      const text = await apiOf(flags).send<string>('GET', ['documents', id, 'text'], call)
      if (flags.json) answer(flags, { text }, () => [])
      else process.stdout.write(text.replace(/[^\t\n\f]+/g, plain))
    })
}
