import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { certeza } from '../../cli/command.ts'
import { gate, onPostgres, postgresUrl } from '../../support/engine.ts'
import { MODEL_KEY } from '../../support/model.ts'
import { backOffice } from '../support.ts'
import { asking, bill, SELLER, sellerModel, sellerOf } from './support.ts'

const SOON = { timeout: 90_000, interval: 100 }

onPostgres('a worker that is killed', (makeStage) => {
  /** `certeza worker`, set up from its environment, in the middle of its call to the model. */
  async function calling() {
    const [stage, model, call] = [makeStage(), await sellerModel(), gate()]
    const options = { stage, pipeline: asking(), model: model.options, work: false, processes: 1 }
    const office = await backOffice(options)
    model.script.push(() => call.pass().then(() => model.reply))
    const { id } = await office.upload(bill(), { pipeline: 'invoices' })
    const worker = certeza(['worker', '--schema', stage.schema, '--lease', '5s'], {
      ...{ CERTEZA_DATABASE: postgresUrl, CERTEZA_BLOBS: office.blobs },
      ...{ CERTEZA_MODEL_URL: model.options.url, CERTEZA_MODEL: model.options.name },
      ...{ CERTEZA_MODEL_KEY: MODEL_KEY, CERTEZA_MODEL_SLOTS: '3' },
    })
    await worker.printed('Certeza is working')
    await call.reached
    expect(await office.engine.capacities.get('documents.model')).toMatchObject({ slots: 3 })
    const effect = async () => (await office.api.ok('GET', '/effects')).items[0]
    async function kill() {
      worker.child.kill('SIGKILL')
      const { stdout, stderr } = await worker.ended
      expect(stdout + stderr).not.toMatch(new RegExp(`${MODEL_KEY}|${SELLER}`))
    }
    return { ...office, id, model, call, effect, kill }
  }

  it('during a call leaves a doubt, and no second call until a person wants one', async () => {
    const { id, model, engine, api, effect, kill, ended } = await calling()
    await kill()
    await engine.work()
    await expect.poll(effect, SOON).toMatchObject({ state: 'needs_person', certainty: 'unknown' })
    expect(model.calls).toHaveLength(1)
    await api.ok('POST', `/effects/${(await effect()).id}/authorize-new`, { note: 'It crashed' })
    expect(sellerOf(await ended(id))).toBe(SELLER)
    expect(model.calls).toHaveLength(2)
  })

  it('between storing an answer and recording it costs nothing, and asks nobody', async () => {
    const { id, model, engine, stage, call, effect, kill, ended } = await calling()
    const { input } = await effect()
    // The lock keeps the worker from recording the answer.
    const holder = new pg.Client(postgresUrl)
    await holder.connect()
    onTestFinished(() => holder.end())
    await holder.query(`BEGIN; SELECT FROM ${stage.schema}.effects FOR UPDATE`)
    call.open()
    await expect.poll(() => engine.tenant('acme').blobs.has(input.address), SOON).toBe(true)
    await kill()
    await holder.query('ROLLBACK')
    expect(await effect()).toMatchObject({ certainty: 'unknown' })

    await engine.work()
    expect(sellerOf(await ended(id))).toBe(SELLER)
    expect(await effect()).toMatchObject({ certainty: 'confirmed', checks: [{}], decisions: [] })
    expect(model.calls).toHaveLength(1)
  })
})
