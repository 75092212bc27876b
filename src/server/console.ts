import { readFile } from 'node:fs/promises'
import { html } from 'hono/html'
import { getMimeType } from 'hono/utils/mime'
import { Problem } from './http/problem.ts'

// The same folder from src/server and from dist/server.
const BUILT = new URL('../../dist/console/', import.meta.url)

const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "object-src 'none'",
  "base-uri 'self'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ')

/** A file of the console, or its one page for any of its views. Undefined if the path is neither. */
export async function serveConsole(
  request: Request,
  path: string,
  baseUrl: string,
): Promise<Response | undefined> {
  if (/^\/assets\/[\w-][\w.-]{0,200}$/.test(path)) {
    const headers = {
      'content-type': getMimeType(path) ?? 'application/octet-stream',
      'cache-control': 'public, max-age=31536000, immutable',
    }
    const content = await built(`.${path}`)
    return content && new Response(content, { headers })
  }
  const wantsPage = path === '/' || request.headers.get('accept')?.includes('text/html')
  if (!wantsPage || /^\/(v1|assets)\//.test(path)) return undefined
  const page = await built('index.html')
  if (!page) throw new Problem('not_found', 'The console has not been built. Run "npm run build".')
  const base = await html`<base href="${new URL(`${baseUrl}/`).pathname}" />`
  return new Response(
    page.toString().replace(/<base href="\/" ?\/?>/, () => base),
    { headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': POLICY } },
  )
}

function built(file: string): Promise<Buffer<ArrayBuffer> | undefined> {
  return readFile(new URL(file, BUILT)).catch(() => undefined)
}
