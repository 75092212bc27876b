import { useLanguage } from '../../../../ui/index.ts'
import { findStep } from '../../model/tree.ts'
import { stepTitle } from '../../words.ts'
import { useBuilder, useSelection } from '../context.ts'
import { IconButton } from '../forms/parts.tsx'
import { layOut } from '../model/layout.ts'
import { t } from '../texts/index.ts'
import { EDGE_TYPES, flowOf, NODE_TYPES } from './flow.tsx'
import { Moving } from './moving.ts'
import '@xyflow/react/base.css'
import { Button, Text } from '@mantine/core'
import { useElementSize, useHotkeys } from '@mantine/hooks'
import { IconFocusCentered, IconZoomIn, IconZoomOut } from '@tabler/icons-react'
import { Background, ReactFlow, ReactFlowProvider, useReactFlow } from '@xyflow/react'
import {
  type FocusEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useState,
} from 'react'
import classes from './canvas.module.css'

const MARGIN = 24
/** Room for the "+" under a step, which is often what is wanted next. */
const NEXT_PLUS = 28
const SMALLEST_READABLE = 0.75

/** How far to shift a stretch so that it lies within `room`. */
const shift = (start: number, length: number, room: number): number =>
  Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length))

function Drawing(): ReactNode {
  const { journey, stats, readOnly } = useBuilder()
  const [{ step: selected }] = useSelection()
  const cardHeight = stats ? 116 : 76
  const layout = useMemo(() => layOut(journey.steps, cardHeight), [journey.steps, cardHeight])
  const elements = useMemo(() => flowOf(layout), [layout])
  const flow = useReactFlow()
  const { ref, width, height } = useElementSize<HTMLElement>()
  const [movingId, setMoving] = useState<string>()
  const moving = readOnly ? undefined : findStep(journey.steps, movingId)
  useHotkeys([['Escape', () => setMoving(undefined), { preventDefault: false }]])

  function reveal(id: string | null | undefined, view = flow.getViewport()): void {
    const box = layout.boxes.find((each) => each.id === id)
    const { x, y, zoom } = view
    const dx = box ? shift(x + (box.x - box.width / 2) * zoom, box.width * zoom, width) : 0
    const dy = box ? shift(y + box.y * zoom, (box.height + NEXT_PLUS) * zoom, height) : 0
    void flow.setViewport({ x: x + dx, y: y + dy, zoom })
  }

  const isReady = width > 0 && flow.viewportInitialized
  const showSelected = useEffectEvent((id: string) => reveal(`step ${id}`))
  const centre = useEffectEvent((room: number, needed: number) => {
    const zoom = Math.max(SMALLEST_READABLE, Math.min(1, (room - MARGIN) / needed))
    reveal(`step ${selected}`, { x: room / 2, y: flow.getViewport().y, zoom })
  })
  useEffect(() => {
    if (isReady) centre(width, layout.width)
  }, [isReady, width, layout.width])
  useEffect(() => {
    if (isReady && selected) showSelected(selected)
  }, [isReady, selected])

  // What the keyboard reaches comes into view. What is under the pointer must not move away.
  function onFocus({ target }: FocusEvent): void {
    const node = target.closest('.react-flow__node')
    if (node && !node.matches(':hover')) reveal(node.getAttribute('data-id'))
  }

  return (
    <section ref={ref} className={classes.canvas} aria-label={t('canvas.label')}>
      <Moving value={[moving?.id, setMoving]}>
        {moving && (
          <div className={classes.floating} style={{ inset: '8px 8px auto' }} role="status">
            <Text size="sm" px={8} flex={1}>
              {t('canvas.moving', { name: stepTitle(moving) })}
            </Text>
            <Button size="xs" variant="default" onClick={() => setMoving(undefined)}>
              {t('canvas.cancel')}
            </Button>
          </div>
        )}
        <ReactFlow
          {...elements}
          aria-label={t('canvas.label')}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          panActivationKeyCode={null}
          defaultViewport={{ x: 0, y: MARGIN, zoom: 1 }}
          panOnScroll
          zoomOnDoubleClick={false}
          minZoom={0.2}
          maxZoom={1.5}
          onFocus={onFocus}
        >
          <Background gap={18} size={2} />
        </ReactFlow>
      </Moving>
      <div className={classes.floating} style={{ left: 8, bottom: 8, flexDirection: 'column' }}>
        <IconButton label={t('canvas.zoomIn')} icon={IconZoomIn} onClick={() => flow.zoomIn()} />
        <IconButton label={t('canvas.zoomOut')} icon={IconZoomOut} onClick={() => flow.zoomOut()} />
        <IconButton
          label={t('canvas.fit')}
          icon={IconFocusCentered}
          onClick={() => flow.fitView({ maxZoom: 1, padding: MARGIN })}
        />
      </div>
    </section>
  )
}

export function Canvas(): ReactNode {
  // React Flow memoises its nodes, which would keep the words of the last language.
  return (
    <ReactFlowProvider key={useLanguage()}>
      <Drawing />
    </ReactFlowProvider>
  )
}
