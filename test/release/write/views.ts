// For each list, what can be read of each of its items.
const LISTS = {
  '/runs': ['/history'],
  '/effects': [],
  '/tasks': [],
  '/capacities/scanner/line': [],
  '/schedules': [],
  '/keys': [],
  '/subscriptions': ['/deliveries'],
  '/properties': [],
  '/channels': [],
  '/sources': [],
  '/journeys': ['', '/enrollments', '/outcomes', '/stats'],
  '/guests': [''],
  '/reservations': [],
  '/imports': ['/errors'],
  '/pipelines': [],
  '/documents': ['', '/versions', '/text'],
  '/dossier-types': [],
  '/dossiers': ['', '/history'],
}

// Wording may improve, and a later release may have more types of event.
const isPromised = (name, value) =>
  name === 'message' || name === 'eventTypes' ? undefined : value

/** What the API shows of everything, one `[path, answer]` a line. */
export async function viewsOf(api): Promise<string> {
  const lines: string[] = []
  async function read(path) {
    const answer = await api.ok('GET', path)
    lines.push(`${JSON.stringify([path, answer], isPromised)}\n`)
    return answer
  }
  for (const [path, parts] of Object.entries(LISTS)) {
    const { items } = await read(path === '/subscriptions' ? path : `${path}?limit=1000`)
    for (const { id, workflow, status } of items) {
      if (workflow?.startsWith('certeza:')) continue
      for (const part of parts)
        if (part !== '/text' || status !== 'queued') await read(`${path}/${id}${part}`)
    }
  }
  return lines.join('')
}
