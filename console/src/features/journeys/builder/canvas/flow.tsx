import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  getSmoothStepPath,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from '@xyflow/react'
import type { ReactNode } from 'react'
import { formatNumber } from '../../../../ui/index.ts'
import { pathLabel } from '../../words.ts'
import { useBuilder } from '../context.ts'
import type { Box, Layout, Link } from '../model/layout.ts'
import { t } from '../texts/index.ts'
import classes from './canvas.module.css'
import { StepCard, TriggerCard } from './cards.tsx'
import { SlotButton } from './slot.tsx'

type BoxNode = Node<{ box: Box }>
type LinkEdge = Edge<{ link: Link }>

/** Sizes and handles are given, so nothing waits to be measured, or blinks after an edit. */
export function flowOf({ boxes, links }: Layout): { nodes: BoxNode[]; edges: LinkEdge[] } {
  const nodes = boxes.map((box): BoxNode => {
    const { id, x, y, width, height } = box
    return {
      ...{ id, type: 'box', data: { box }, position: { x: x - width / 2, y } },
      ...{ width, height, measured: { width, height } },
      domAttributes: { 'aria-roledescription': undefined },
      handles: [
        { type: 'target', position: Position.Top, x: width / 2, y: 0 },
        { type: 'source', position: Position.Bottom, x: width / 2, y: height },
      ],
    }
  })
  const edges = links.map((link): LinkEdge => {
    const [source, target] = [link.from.id, link.to.id]
    const domAttributes = { 'aria-hidden': true }
    return {
      id: `${source} ${target}`,
      type: 'link',
      source,
      target,
      data: { link },
      domAttributes,
    }
  })
  return { nodes, edges }
}

function Content({ box }: { box: Box }): ReactNode {
  const { stats } = useBuilder()
  if (box.kind === 'trigger') return <TriggerCard />
  if (box.kind === 'step') return <StepCard step={box.step} />
  if (box.kind === 'slot') return <SlotButton slot={box.slot} after={box.after} />
  const isPath = box.kind === 'path'
  const label = isPath ? pathLabel(box.fork, box.path) : t('canvas.end')
  const took = isPath && stats?.steps.find(({ step }) => step === box.fork.id)?.paths[box.path]
  return (
    <div className={classes.pill} data-tone={isPath ? 'info' : 'neutral'} title={label}>
      {took ? `${label} (${formatNumber(took)})` : label}
    </div>
  )
}

function BoxView({ data }: NodeProps<BoxNode>): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Content box={data.box} />
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  )
}

function LinkView({ data }: EdgeProps<LinkEdge>): ReactNode {
  if (!data) return null
  const { from, to, bendY } = data.link
  const ends = { sourceX: from.x, sourceY: from.y + from.height, targetX: to.x, targetY: to.y }
  const [path] = getSmoothStepPath({ ...ends, centerY: bendY, offset: 0, borderRadius: 10 })
  return <BaseEdge path={from.x === to.x ? `M${to.x} ${ends.sourceY}V${to.y}` : path} />
}

export const NODE_TYPES = { box: BoxView }
export const EDGE_TYPES = { link: LinkView }
