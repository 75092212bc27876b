import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { DocumentFault } from '../../model/faults.ts'
import { checkLanguages, type Engine, PARAMETERS } from './tesseract.ts'

let installed: string[] = []

export async function programEngine(languages: string[]): Promise<Engine> {
  // Asked again when one is absent, since it may have been installed meanwhile.
  if (languages.some((language) => !installed.includes(language))) {
    const [, ...lines] = (await run(['--list-langs'])).trim().split(/\r?\n/)
    installed = lines.filter((language) => language !== 'osd')
  }
  checkLanguages(languages, installed, 'The tesseract program', 'install its data for that one')
  const settings = Object.entries({ ...PARAMETERS, tessedit_create_tsv: '1' })
  const args = [
    ...['stdin', 'stdout', '-l', languages.join('+'), '--psm', PARAMETERS.tessedit_pageseg_mode],
    ...settings.flatMap((setting) => ['-c', setting.join('=')]),
  ]
  return (image) => run(args, image)
}

async function run(args: string[], input?: Buffer): Promise<string> {
  const running = promisify(execFile)('tesseract', args, { maxBuffer: 64 * 2 ** 20 })
  // If it ends without reading, its exit code says so.
  running.child.stdin?.on('error', () => {}).end(input)
  try {
    return (await running).stdout
  } catch (error) {
    if (!['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
    throw new DocumentFault(
      'bad_configuration',
      'The ocr step asks for the tesseract program, which is not on the PATH. ' +
        'Install it on every worker, or take "engine" out of the step.',
    )
  }
}
