import { getRequestListener } from '@hono/node-server'
import express from 'express'
import { Hono } from 'hono'
import { describe, expect, it } from 'vitest'
import { embeddedStage } from '../support/engine.ts'
import { listen } from '../support/listen.ts'
import { ADMIN_KEY, serve } from '../support/server.ts'
import { bearer, echo, exchange } from './support.ts'

const PREFIX = '/ops/certeza'
const own = (_, response) => response.send('ours')

const APPS = {
  Express: ({ listener }) => express().use(PREFIX, listener).get('/own', own),
  'Express with express.json': ({ listener }) =>
    express().use(express.json()).use(PREFIX, listener).get('/own', own),
  'Express with express.raw': ({ listener }) =>
    express()
      .use(express.raw({ type: '*/*' }))
      .use(PREFIX, listener)
      .get('/own', own),
  Hono: ({ fetch }) =>
    getRequestListener(
      new Hono().mount(PREFIX, fetch).get('/own', (context) => context.text('ours')).fetch,
      { overrideGlobalObjects: false },
    ),
}

describe.each(Object.keys(APPS))('Mounted under a prefix in %s', (app) => {
  async function open() {
    const { server } = await serve(await embeddedStage().open({ workflows: [echo] }), {
      publicUrl: undefined,
    })
    const url = await listen(APPS[app](server))
    const post = (path, body, headers = bearer()) =>
      exchange(url, {
        method: 'POST',
        path: PREFIX + path,
        headers: { 'content-type': 'application/json', ...headers },
        body,
      })
    return { url, post }
  }

  it("the API takes bodies, refuses bad ones, and leaves the app's own routes alone", async () => {
    const { url, post } = await open()
    const runs = '/v1/tenants/acme/runs'
    const { status, body } = await post(runs, '{"workflow":"echo","input":"Íñigo"}')
    expect([status, body.input]).toEqual([201, 'Íñigo'])
    expect((await post(`${runs}/${body.id}/pause`, '')).body.status).toBe('paused')
    for (const input of ['1e999', `${'['.repeat(40_000)}${']'.repeat(40_000)}`]) {
      expect((await post(runs, `{"workflow":"echo","input":${input}}`)).body.code).toBe('malformed')
    }
    expect((await (await fetch(`${url}${PREFIX}/openapi.json`)).json()).servers).toEqual([
      { url: url + PREFIX },
    ])
    expect(await (await fetch(`${url}/own`)).text()).toBe('ours')
  })

  it('the console finds its files from any view, and its cookie stays under the prefix', async () => {
    const { url, post } = await open()
    for (const view of ['', '/', '/acme/runs/17?status=failed']) {
      const reply = await fetch(url + PREFIX + view, { headers: { accept: 'text/html' } })
      const page = await reply.text()
      expect(reply.headers.get('content-security-policy')).toContain("frame-ancestors 'none'")
      expect(page).toContain(`<base href="${PREFIX}/"`)
      const script = await fetch(
        new URL(page.match(/<script[^>]* src="([^"]+)"/)[1], `${url}${PREFIX}/`),
      )
      expect([script.status, script.headers.get('content-type')]).toEqual([
        200,
        expect.stringContaining('javascript'),
      ])
      await script.body.cancel()
    }
    const { headers } = await post('/v1/session', JSON.stringify({ key: ADMIN_KEY }), {
      origin: url,
    })
    expect(headers['set-cookie'][0]).toContain(`Path=${PREFIX};`)
  })
})

it("takes neither the console's base nor its files from a crafted path", async () => {
  const { url } = await serve(await embeddedStage().open(), { publicUrl: undefined })
  const page = await exchange(url, {
    path: '//a//other.example/',
    headers: { accept: 'text/html' },
  })
  expect(page.body).toContain('<base href="/"')
  for (const path of [
    '/assets/..%2f..%2fpackage.json',
    '/assets/../../package.json',
    '/assets/%00',
  ]) {
    expect((await exchange(url, { path })).status).toBe(404)
  }
})
