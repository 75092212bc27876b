import { documents } from 'certeza/documents'
import { expect, it } from 'vitest'
import { INVOICES } from '../documents/support.ts'
import { expectText, inBrowser, openConsole, screenshot } from '../support/browser.ts'
import { temporaryFolder } from '../support/engine.ts'
import { serve } from '../support/server.ts'
import { by, inspect, LOAN, loanOffice, pagesDrawn, pdf, press } from './loan-office.ts'

const row = (within, name) => by(within, 'group', name)
const open = (group) => group.getByRole('button').first().click()
const focused = (page) => page.locator(':focus')

async function enter(input, ...phrases) {
  for (const phrase of phrases) {
    await input.fill(phrase)
    await input.press('Enter')
  }
}

inBrowser('Pipelines and dossier types', (stage) => {
  it('offer the starters to an empty account, in Spanish', async () => {
    const served = await serve(await stage().open({ blobs: temporaryFolder() }), {
      modules: [documents()],
    })
    const page = await openConsole(served, '/t/acme/pipelines', { locale: 'es-MX' })
    await row(page, 'Facturas').waitFor()
    await inspect(page, 'pipelines-empty-es')
    await by(page, 'link', 'Expedientes').click()
    await by(page, 'link', 'Ir a los tipos de expediente').click()
    await press(row(page, 'Expediente de crédito (México)'), 'Añadir esta plantilla')
    await expectText(
      page.getByRole('table'),
      'Identificación oficial, Comprobante de domicilio y Estado de cuenta',
    )
    await screenshot(page, 'dossier-types-es')
    await page.getByRole('table').getByRole('link').click()
    await open(row(page, 'Los documentos son de la misma persona'))
    await expectText(page.getByRole('main'), 'Titular (Estado de cuenta)')
    expect(await by(page, 'button', 'Publicar la versión 2').isDisabled()).toBe(true)
    await inspect(page, 'dossier-type-es')

    await by(page, 'link', 'Flujos de lectura').click()
    await press(page, 'Nuevo flujo de lectura')
    await screenshot(page, 'pipeline-new-es')
    await page.getByRole('radio', { name: 'Facturas' }).check()
    await press(page.getByRole('dialog'), 'Añadir esta plantilla')
    await open(row(page, 'Factura'))
    await inspect(page, 'pipeline-es')
    const { items } = await served.api.ok('GET', '/pipelines')
    expect(items.map(({ id, version }) => `${id} ${version}`).sort()).toEqual([
      'default 0',
      'invoices 1',
      'mx-loan 1',
    ])
  })

  it('let an admin write a pipeline, mend what is refused, and try it before publishing', async () => {
    const office = await loanOffice(stage())
    const page = await openConsole(office, '/t/acme/pipelines')
    const main = page.getByRole('main')
    await press(page, 'New pipeline')
    await page.getByRole('dialog').getByLabel('Name').fill('Nóminas')
    await press(page, 'Start writing')
    await press(page, 'Add a document type')
    await page.keyboard.type('Payslip')
    await enter(row(page, 'Payslip').getByLabel('Keywords').first(), 'nómina')
    await press(page, 'Add a field')
    await page.keyboard.type('Net pay')
    const field = row(page, 'Net pay')
    await field.getByLabel('Kind of value').selectOption('Amount of money')
    await enter(field.getByLabel('Labels').first(), 'Neto, a pagar', 'Neto')
    await field.getByLabel('Required').check()
    await press(field, 'Advanced')
    await field.getByLabel('Pattern').fill('(')
    await open(row(page, 'Payslip'))
    await page.getByLabel('How dates and amounts are written').selectOption('es-MX')
    await press(page, 'Publish version 1')
    await expectText(field, /Needs correcting[\s\S]*not a pattern that can be used/)
    await expect.poll(() => focused(page).inputValue()).toBe('(')
    await inspect(page, 'pipeline-refused')
    await field.getByLabel('Pattern').fill('')
    expect(await main.getByRole('alert').count()).toBe(0)

    const payslip = await pdf('payslip.pdf', ['NÓMINA', 'Neto: $8,250.00'])
    await press(page, 'Move “Read the fields” up')
    await page.getByLabel('Choose files').setInputFiles(payslip)
    await expectText(row(page, 'Recognise the type'), 'recognise the type before reading fields')
    await press(page, 'Move “Read the fields” down')
    await press(page, 'Try it again')
    await expectText(main, /Try on this file[\s\S]*Net pay[\s\S]*8,250\.00/)
    expect((await office.api.send('GET', '/pipelines/nominas')).status).toBe(404)
    await pagesDrawn(page)
    await open(row(page, 'Payslip'))
    await screenshot(page, 'pipeline-trial')

    const split = row(page, 'Split into sections')
    await open(split)
    await split.getByLabel('Most pages').fill('3')
    await press(split, 'Advanced')
    await split.getByLabel('Time limit').fill('1.5')
    await by(split, 'textbox', 'Attempts').fill('2')
    await expectText(main, 'You have made changes since this result')
    await screenshot(page, 'pipeline-step')
    await by(page, 'link', 'Dossiers').click()
    await screenshot(page, 'pipeline-leave')
    await press(page, 'Keep editing')
    await press(page, 'Publish version 1')
    await expectText(main, 'No changes to publish')
    const stored = await office.api.ok('GET', '/pipelines/nominas')
    const fields = [
      {
        id: 'net-pay',
        name: 'Net pay',
        type: 'money',
        labels: ['Neto, a pagar', 'Neto'],
        required: true,
      },
    ]
    expect(stored.types).toEqual([{ id: 'payslip', name: 'Payslip', keywords: ['nómina'], fields }])
    expect(stored.locale).toBe('es-MX')
    expect(stored.steps[0]).toEqual({
      use: 'split',
      with: { maxPages: 3 },
      timeout: 1500,
      retry: { attempts: 2 },
    })
    await by(page, 'link', 'Dossiers').click()
    await expectText(page.getByRole('heading', { level: 1 }), 'Dossiers')
  })

  it("keep a draft through a colleague's version, and bring back an earlier one", async () => {
    const office = await loanOffice(stage())
    const page = await openConsole(office, '/t/acme/pipelines/invoices')
    const main = page.getByRole('main')
    await open(row(page, 'Letter'))
    await by(row(page, 'Letter'), 'textbox', 'Name').fill('Carta')
    const colleague = await office.withRole('admin', 'acme', 'Marta')
    await colleague.ok('PUT', '/pipelines/invoices', {
      ...INVOICES,
      types: INVOICES.types.slice(0, 1),
    })
    await expectText(main, 'Marta published version 2 while you were editing')
    await press(page, 'Publish version 3')
    await expectText(main, 'No changes to publish')
    // Rules refer to the id, so a new name leaves it alone.
    expect((await office.api.ok('GET', '/pipelines/invoices')).types[1]).toMatchObject({
      id: 'letter',
      name: 'Carta',
    })

    await page.getByLabel('Version shown').selectOption('2')
    await expectText(main, 'You are looking at version 2')
    expect(await row(page, 'Carta').count()).toBe(0)
    await screenshot(page, 'pipeline-earlier')
    await press(page, 'Start from this version')
    await press(page, 'Discard changes')
    await press(page, 'Discard them')
    await row(page, 'Carta').waitFor()
    await page.getByLabel('Version shown').selectOption('2')
    await press(page, 'Start from this version')
    await press(page, 'Publish version 4')
    await expectText(main, 'No changes to publish')
    expect((await office.api.ok('GET', '/pipelines/invoices')).types).toHaveLength(1)

    const { key } = await office.withRole('operator')
    const reader = await openConsole(office, '/t/acme/pipelines/invoices', { key })
    await open(row(reader, 'Invoice'))
    expect(await by(reader, 'textbox', 'Name').isEditable()).toBe(false)
    expect(await reader.getByRole('button', { name: /^(publish|add|remove|move)/i }).count()).toBe(
      0,
    )
    await inspect(reader, 'pipeline-read-only')
  })

  it("follow a colleague's version once a change has been undone", async () => {
    const office = await loanOffice(stage())
    const page = await openConsole(office, '/t/acme/pipelines/invoices')
    await open(row(page, 'Letter'))
    await by(row(page, 'Letter'), 'textbox', 'Name').fill('Carta')
    await by(row(page, 'Carta'), 'textbox', 'Name').fill('')
    await office.api.ok('PUT', '/pipelines/invoices', {
      ...INVOICES,
      types: INVOICES.types.slice(0, 1),
    })
    await expectText(page.getByRole('main'), /Publish version 3\s+No changes to publish/)
    expect(await row(page, 'Letter').count()).toBe(0)
  })

  it('let an admin write rules in plain words, and try them on a dossier that does not change', async () => {
    const office = await loanOffice(stage())
    const before = await office.dossier('loan-1', 'Ana Ruiz')
    const page = await openConsole(office, '/t/acme/dossier-types/loan')
    const main = page.getByRole('main')
    await press(page, 'Remove “Total (Invoice) is at least 5,000 MXN”')
    await press(page, 'Add a rule')
    await focused(page).selectOption('An amount is within limits')
    const rule = main.getByRole('group').last()
    const fields = by(rule, 'combobox', 'Field')
    expect(await fields.getByRole('option').allInnerTexts()).toEqual(['Choose…', 'Total (Invoice)'])
    await fields.selectOption('Total (Invoice)')
    await rule.getByLabel('At least').fill('1000.5')
    await rule.getByLabel('At most').fill('900')
    await page.getByLabel('Reject under').fill('95')
    await press(page, 'Try on this dossier')
    await expectText(rule, 'This cannot be under the lower limit')
    await expectText(
      main,
      /Give a number from 0 up to the score that approves[\s\S]*2 things need correcting/,
    )
    await inspect(page, 'dossier-type-refused')
    await rule.getByLabel('At most').fill('2000')
    await page.getByLabel('Reject under').fill('57')
    await press(page, 'Try on this dossier')
    await expectText(
      main,
      /Approved[\s\S]*100% score[\s\S]*Total \(Invoice\) is from 1,000.5 to 2,000/,
    )
    expect(await office.readDossier('loan-1')).toEqual(before)

    await press(page, 'Add a required document')
    await page.keyboard.press('ArrowDown')
    await by(page, 'option', 'Letter').click()
    await by(page, 'option', 'Invoice').click()
    await row(page, 'Letter or Invoice').getByLabel('How many').fill('2')
    await press(page, 'Try on this dossier')
    await expectText(main, 'It would still need: Letter or Invoice (2)')
    await screenshot(page, 'dossier-type-trial')
    await press(page, 'Publish version 2')
    await expectText(main, 'No changes to publish')
    expect(await office.api.ok('GET', '/dossier-types/loan')).toMatchObject({
      requires: [...LOAN.requires, { anyOf: ['letter', 'invoice'], count: 2 }],
      rules: [
        ...LOAN.rules.slice(0, 2),
        { check: 'range', field: 'invoice.total', min: 1000.5, max: 2000 },
      ],
      bands: { approve: 0.85, reject: 0.57 },
    })
  })
})
