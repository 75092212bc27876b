// A program that reads the page of a PDF each time that it is sent a line, and never closes its reader.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import { createReader } from '../../../dist/documents/reading/reader.js'

const reader = createReader({ processes: 1 })
process.on('SIGINT', () => console.log('draining'))

for await (const path of createInterface({ input: process.stdin })) {
  const stream = async () => createReadStream(path)
  const { state } = await reader.readText({ id: path, type: 'application/pdf', size: 1, stream }, 1)
  console.log(state)
}
