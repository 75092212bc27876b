import { Text } from '@mantine/core'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import { common, useLanguage } from '../../../ui/index.ts'
import { t } from '../texts/index.ts'
import type { Choosing } from './choice.ts'
import classes from './pages.module.css'
import { isDoubtful, type Row } from './values.ts'

/** Until its image has come, a page is taken for a sheet of paper. */
const SHEET = 8.5 / 11

interface PageProps extends Choosing {
  number: number
  /** Only for a page that is in sight or near it. */
  image: string | undefined
  rows: Row[] | undefined
  zoom: number
}

function centre(target: Element, pane: Element, block: 'centre' | 'start'): void {
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()]
  const spare = block === 'start' ? 64 : outer.height - inner.height
  // Not `scrollIntoView`, which would also move the fields from under the pointer.
  pane.scrollBy({
    top: inner.top - outer.top - spare / 2,
    left: block === 'start' ? 0 : inner.left - outer.left - (outer.width - inner.width) / 2,
  })
}

function isInSight(target: Element, pane: Element): boolean {
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()]
  return inner.bottom > outer.top && inner.top < outer.bottom
}

export const Page = memo(function Page(props: PageProps): ReactNode {
  const { number, image, rows = [], zoom, choice, choose } = props
  useLanguage()
  const frame = useRef<HTMLDivElement>(null)
  const [aspect, setAspect] = useState<number>()
  const [broken, setBroken] = useState<string>()
  const lastZoom = useRef(zoom)
  // The box moves when the page's size changes.
  useEffect(() => {
    const pane = frame.current?.closest('[data-pane]')
    const zoomed = lastZoom.current !== zoom
    lastZoom.current = zoom
    if (!frame.current || !pane || choice?.on !== 'fields') return
    // Whoever has scrolled on to another page is zooming in on that one.
    if (zoomed && !isInSight(frame.current, pane)) return
    const box = frame.current.querySelector('[aria-current]')
    centre(box ?? frame.current, pane, box ? 'centre' : 'start')
  }, [choice, aspect, zoom])
  const name = t('page', { page: number })
  return (
    <div data-page={number}>
      <Text size="xs" c="dimmed" mb={4} aria-hidden>
        {name}
      </Text>
      <div
        ref={frame}
        className={classes.sheet}
        style={{ aspectRatio: aspect ?? SHEET }}
        data-loaded={(aspect && image !== broken) || undefined}
      >
        {image && (image === broken || !aspect) && (
          <p className={classes.noImage}>{image === broken ? t('noImage') : common('loading')}</p>
        )}
        {image && image !== broken && (
          <img
            src={image}
            alt={name}
            decoding="async"
            onLoad={({ currentTarget: to }) => setAspect(to.naturalWidth / to.naturalHeight)}
            onError={() => setBroken(image)}
          />
        )}
        {rows.map((row) => {
          const [left, top, width, height] = (row.found?.box ?? []).map((of) => `${of * 100}%`)
          return (
            <button
              key={row.key}
              type="button"
              className={classes.box}
              style={{ left, top, width, height }}
              data-tone={isDoubtful(row) ? 'warn' : 'accent'}
              // The keyboard reaches each one through its field.
              tabIndex={-1}
              title={row.name}
              aria-label={t('boxOf', { name: row.name })}
              aria-current={choice?.row === row.key || undefined}
              onClick={() =>
                choose({ on: 'pages', page: number, section: row.section, row: row.key })
              }
            />
          )
        })}
      </div>
    </div>
  )
})
