import { ActionIcon, Group, Text } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconZoomIn, IconZoomOut } from '@tabler/icons-react'
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { apiUrl, formatNumber, useTenant } from '../../../ui/index.ts'
import { type Document, isRead } from '../data.ts'
import { t } from '../texts/index.ts'
import type { Choosing } from './choice.ts'
import { Page } from './page.tsx'
import classes from './pages.module.css'
import type { Row } from './values.ts'

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3, 4]
/** A narrower sheet, as on a phone, is enlarged to show a field. */
const LEGIBLE_PX = 420

/** The pages that are in sight or near it, once scrolling rests: a long scroll fetches none on its way. */
function useNear(pane: RefObject<HTMLElement | null>, pages: number): Set<number> {
  const [near, setNear] = useState(new Set<number>())
  useEffect(() => {
    const seen = new Set<number>()
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          seen[isIntersecting ? 'add' : 'delete'](Number(target.getAttribute('data-page')))
        }
        setNear(new Set(seen))
      },
      { root: pane.current, rootMargin: '100% 0px' },
    )
    const frames = [...(pane.current?.querySelectorAll('[data-page]') ?? [])]
    for (const frame of frames.slice(0, pages)) observer.observe(frame)
    return () => observer.disconnect()
  }, [pane, pages])
  return useDebouncedValue(near, 100)[0]
}

/** Zooming keeps the middle of the pane on the same spot. */
function useZoom(pane: RefObject<HTMLElement | null>): [number, (to: number) => void] {
  const [zoom, setZoom] = useState(1)
  const middle = useRef<{ x: number; y: number }>(null)
  useLayoutEffect(() => {
    const [it, at] = [pane.current, middle.current]
    if (!it || !at) return
    it.scrollTo(
      at.x * it.scrollWidth - it.clientWidth / 2,
      at.y * it.scrollHeight - it.clientHeight / 2,
    )
  }, [pane, zoom])
  function change(to: number): void {
    const it = pane.current
    middle.current = it && {
      x: (it.scrollLeft + it.clientWidth / 2) / it.scrollWidth,
      y: (it.scrollTop + it.clientHeight / 2) / it.scrollHeight,
    }
    setZoom(to)
  }
  return [zoom, change]
}

export function Pages(props: Choosing & { document: Document; rows: Row[] }): ReactNode {
  const { document, rows, choice, choose } = props
  const { id, version } = document
  const count = document.pages ?? 0
  const tenant = useTenant()
  const pane = useRef<HTMLElement>(null)
  const near = useNear(pane, count)
  const [zoom, setZoom] = useZoom(pane)
  useEffect(() => {
    const narrow = (pane.current?.clientWidth ?? 0) < LEGIBLE_PX
    if (choice?.on === 'fields' && choice.row && narrow && zoom === 1) setZoom(2)
  }, [choice])
  const boxed = Map.groupBy(rows, ({ found }) => found?.box && found.page)
  // A page is turned upright only once it has been read. Its address changes then, so it is fetched anew.
  const upright = new Set(document.sections.filter(isRead).flatMap(({ pages }) => pages))
  const isSettled = (page: number): boolean => upright.has(page) || version < document.newestVersion
  const imageOf = (page: number): string =>
    apiUrl(tenant, '/documents/{id}/pages/{page}/image', {
      path: { id, page },
      query: { version: isSettled(page) ? version : undefined },
    })
  const zoomButton = (way: 'zoomOut' | 'zoomIn'): ReactNode => {
    const to = ZOOMS[ZOOMS.indexOf(zoom) + (way === 'zoomIn' ? 1 : -1)]
    const Sign = way === 'zoomIn' ? IconZoomIn : IconZoomOut
    return (
      <ActionIcon
        variant="default"
        aria-label={t(way)}
        title={t(way)}
        onClick={() => to && setZoom(to)}
      >
        <Sign size={16} aria-hidden />
      </ActionIcon>
    )
  }
  return (
    <div className={classes.viewer}>
      <Group className={classes.tools} gap={6} wrap="nowrap">
        <Text size="sm" fw={500} flex={1}>
          {t('pageCount', { count })}
        </Text>
        {zoomButton('zoomOut')}
        <Text size="xs" c="dimmed" w="2.75rem" ta="center" aria-live="polite">
          {formatNumber(zoom, { style: 'percent' })}
        </Text>
        {zoomButton('zoomIn')}
      </Group>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={pane} className={classes.pane} data-pane tabIndex={0} aria-label={t('pages')}>
        <div className={classes.sheets} style={{ width: `${zoom * 100}%` }}>
          {Array.from({ length: count }, (_, place) => place + 1).map((number) => {
            const chosen = choice?.page === number
            const shown = chosen || near.has(number)
            return (
              <Page
                key={number}
                number={number}
                image={shown ? imageOf(number) : undefined}
                rows={shown ? boxed.get(number) : undefined}
                zoom={zoom}
                choice={chosen ? choice : undefined}
                choose={choose}
              />
            )
          })}
        </div>
      </section>
    </div>
  )
}
