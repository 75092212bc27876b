import {
  type AnyRoute,
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  type RouteComponent,
} from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { useCan } from '../api/session.ts'
import { features } from '../features/index.ts'
import { useLanguage } from '../i18n/language.ts'
import { Loading } from '../ui/problem.tsx'
import { Crashed, NotAllowed, NotFound } from './dead-ends.tsx'
import { type Page, ServedFeatures } from './feature.ts'
import { useFeatures } from './features.ts'
import { Gate, Landing } from './gate.tsx'
import { Layout } from './layout.tsx'
import { FirstTab, SettingsFrame } from './settings-frame.tsx'
import { SignInByLink } from './sign-in.tsx'

function viewOf(page: Page): RouteComponent {
  const { view, needs } = page
  const View = lazyRouteComponent(view)
  function Shown(): ReactNode {
    useLanguage()
    const allowed = useCan(needs)
    const present = useFeatures()
    const served = present.flatMap(({ pages = [], settings = [] }) => [...pages, ...settings])
    if (!served.includes(page)) return <NotFound />
    if (!allowed) return <NotAllowed needs={needs} />
    return (
      <ServedFeatures value={present}>
        <View />
      </ServedFeatures>
    )
  }
  return Object.assign(Shown, { preload: View.preload })
}

function under(parent: AnyRoute, path: string, component: RouteComponent): AnyRoute {
  return createRoute({
    getParentRoute: () => parent,
    path: path || '/',
    component,
    // What was typed or opened for one tenant or run is not carried to the next.
    remountDeps: ({ params }) =>
      path === 't/$tenant' ? (params as { tenant: string }).tenant : params,
  })
}

const root = createRootRoute()
const gate = createRoute({ getParentRoute: () => root, id: 'gate', component: Gate })
const tenant = under(gate, 't/$tenant', Layout)
const settings = under(tenant, 'settings', SettingsFrame)

const routeTree = root.addChildren([
  under(root, 'sign-in', SignInByLink),
  gate.addChildren([
    under(gate, '', Landing),
    tenant.addChildren([
      ...features
        .flatMap(({ pages = [] }) => pages)
        .map((page) => under(tenant, page.path, viewOf(page))),
      settings.addChildren([
        under(settings, '', FirstTab),
        ...features
          .flatMap(({ settings = [] }) => settings)
          .map((tab) => under(settings, tab.path, viewOf(tab))),
      ]),
      under(tenant, '$', NotFound),
    ]),
  ]),
])

export const router = createRouter({
  routeTree,
  basepath: new URL(document.baseURI).pathname,
  // Filters are text. The router's own way would read the key "007" as a number.
  parseSearch: (query) => Object.fromEntries(new URLSearchParams(query)),
  stringifySearch(search) {
    const query = new URLSearchParams(Object.entries(search).filter(([, value]) => value))
    return query.size > 0 ? `?${query}` : ''
  },
  defaultPreload: 'intent',
  scrollRestoration: true,
  defaultPendingComponent: Loading,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NotFound,
})
