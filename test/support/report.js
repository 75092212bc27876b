/** For fixtures: tells the test's witness that `name` happened, and gives the witness's answer. */
export async function report(name, data = {}, send = fetch) {
  const body = JSON.stringify({ name, pid: process.pid, ...data })
  const reply = await send(process.env.WITNESS, { method: 'POST', body })
  return reply.json()
}
