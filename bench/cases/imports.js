import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { journeys } from '../../dist/journeys/index.js'
import { serve } from './serve.js'

function* file(rows) {
  yield Buffer.from('Localizador;Huésped;Correo;Teléfono;Llegada;Salida;Estado;Importe\r\n')
  for (let from = 0; from < rows; from += 500) {
    const lines = Array.from({ length: Math.min(500, rows - from) }, (_, offset) => {
      const n = from + offset
      const date = (days) => `${(n % 24) + days}/${(n % 12) + 1}/2099`
      return `R-${n};"Muñoz ${n}, José";guest${n}@example.com;+346${10_000_000 + n};${date(1)};${date(4)};Confirmada;1.234,50\r\n`
    })
    yield Buffer.from(lines.join(''))
  }
}

/** The process's resident bytes, idle and at their highest, around one import sent over HTTP. */
export default async function measure(database, { rows }) {
  const blobs = await mkdtemp(join(tmpdir(), 'certeza-bench-'))
  const { call, close } = await serve(database, [journeys()], blobs)
  const hotel = { name: 'Mar', timeZone: 'Europe/Madrid', language: 'es', from: 'hola@mar.example' }
  await call('PUT', 'group/properties/mar', hotel)
  await sleep(1000)
  globalThis.gc()
  const idle = process.memoryUsage.rss()

  const began = performance.now()
  let state
  let slowestMs = 0
  async function load() {
    const body = Readable.from(file(rows))
    state = await call('POST', 'group/imports?property=mar', body, 'text/csv')
    while (!state.endedAt)
      state = await sleep(250).then(() => call('GET', `group/imports/${state.id}`))
  }
  async function neighbour() {
    while (!state?.endedAt) {
      const asked = performance.now()
      await call('GET', 'other/properties')
      slowestMs = Math.max(slowestMs, performance.now() - asked)
      await sleep(100)
    }
  }
  await Promise.all([load(), neighbour()])
  const seconds = (performance.now() - began) / 1000
  if (state.rows.created !== rows) throw new Error(`Not all rows loaded: ${JSON.stringify(state)}`)
  await close()
  await rm(blobs, { recursive: true })
  return { idle, peak: process.resourceUsage().maxRSS * 1024, seconds, slowestMs }
}
