import { groupBy } from './group.js'

/** Reads all that the service says, through its API, and puts it beside the receivers' records. */
export async function gather({ client, world, load }) {
  const { call, list } = client
  const [runs, effects, enrollments, deliveries] = await Promise.all(
    ['runs', 'effects', 'journeys/stay/enrollments', 'subscriptions/lender/deliveries'].map(
      (path) => list(path),
    ),
  )
  const dossiers = new Map()
  for (const { tenant, id } of load.dossiers)
    dossiers.set(id, await call('GET', `${tenant}/dossiers/${id}`).catch(() => undefined))

  // Only a step that ran more than once can have had two results.
  const orderRuns = groupBy(
    runs.filter(({ workflow }) => workflow === 'order'),
    ({ input }) => input.parcel,
  )
  const histories = new Map()
  for (const [parcel, count] of world.carriers.quotes) {
    const [run] = (count > 1 && orderRuns.get(parcel)) || []
    if (run)
      histories.set(parcel, (await call('GET', `${run.tenant}/runs/${run.id}/history`)).items)
  }

  const { carriers, mail, hosts } = world
  const said = { runs, orderRuns, histories, effects, enrollments, dossiers, deliveries }
  return { ...said, load, carriers, mail, hosts }
}
