import { writeSync } from 'node:fs'
import { workerData } from 'node:worker_threads'
import { killGroup } from '../pool/launch.ts'
import { ALARM_FD } from '../protocol.ts'

// A thread of its own, because a parser may keep the main one for as long as it likes.
const { parent, memoryBytes } = workerData as { parent: number; memoryBytes: number }

setInterval(() => {
  if (process.ppid !== parent) killGroup(process.pid)
  if (process.memoryUsage.rss() <= memoryBytes) return
  try {
    writeSync(ALARM_FD, '!')
  } finally {
    killGroup(process.pid)
  }
}, 50)
