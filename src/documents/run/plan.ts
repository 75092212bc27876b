import type { Gives } from '../catalogue/entry.ts'
import type { Desk } from '../desk.ts'
import { DocumentFault } from '../model/faults.ts'
import type { Pipeline, PipelineStep } from '../model/pipeline.ts'
import type { Content } from '../store/contents.ts'
import { readVersion } from '../store/documents.ts'
import { readPipeline } from '../store/pipelines.ts'
import type { DocumentJob } from './jobs.ts'

export interface PlannedStep extends Omit<PipelineStep, 'with'> {
  /** In the pipeline. */
  index: number
  /** In the journal: `use`, numbered if it comes twice. */
  name: string
  gives: Gives
}

/** What a workflow's own code must know. It is journalled, so it has nothing of the document. */
export interface Plan {
  content: string
  steps: PlannedStep[]
}

/** One run's means, in and between its steps. */
export interface Work extends Plan {
  desk: Desk
  tenant: string
  job: DocumentJob
}

/** What a step's code works with. */
export interface Opened {
  content: Content
  pipeline: Pipeline
  /** Of each step, by its index. */
  settings: unknown[]
}

export async function makePlan(desk: Desk, tenant: string, job: DocumentJob): Promise<Plan> {
  const { content } = await readVersion(desk.host.database, job.document, job.version)
  if (content === null) throw new DocumentFault('missing_file', 'The document has been erased.')
  const { pipeline } = await open({ desk, tenant, job, content })
  const steps = pipeline.steps.map(({ with: _, ...step }, index) => {
    const earlier = pipeline.steps.slice(0, index).filter(({ use }) => use === step.use).length
    const name = earlier === 0 ? step.use : `${step.use} (${earlier + 1})`
    return { ...step, index, name, gives: desk.catalogue.get(step.use).options.gives }
  })
  return { content, steps }
}

export async function open({ desk, tenant, job, content }: Omit<Work, 'steps'>): Promise<Opened> {
  const client = desk.host.engine.tenant(tenant)
  const { body: pipeline } = await readPipeline(client, job.pipeline, job.pipelineVersion)
  const settings = await Promise.all(pipeline.steps.map((step) => desk.catalogue.settingsOf(step)))
  return { content: desk.content(tenant, content), pipeline, settings }
}
