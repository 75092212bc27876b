import { request } from './client.ts'

interface Sending {
  /** The `Idempotency-Key`. */
  key: string
  signal?: AbortSignal
  /** With the share that has been sent, from 0 to 1. */
  onProgress?: (share: number) => void
}

/** Posts files as multipart. Not with `fetch`, which does not tell how much it has sent. */
export function postForm(url: string, form: FormData, sending: Sending): Promise<unknown> {
  const { key, signal, onProgress } = sending
  const send = (): Promise<Response> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const xhr = new XMLHttpRequest()
      xhr.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / (total || 1))
      xhr.onloadend = () => {
        if (xhr.status === 0) return reject(new Error('No answer came'))
        const headers = { 'content-type': xhr.getResponseHeader('content-type') ?? '' }
        resolve(new Response(xhr.responseText || null, { status: xhr.status, headers }))
      }
      signal?.addEventListener('abort', () => xhr.abort())
      xhr.open('POST', url)
      xhr.setRequestHeader('idempotency-key', key)
      xhr.send(form)
    })
  return request(url, { signal }, send)
}
