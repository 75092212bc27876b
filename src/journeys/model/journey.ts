import { z } from 'zod'
import { type Step, stepSchema } from './steps.ts'
import { allSteps, depthOf } from './tree.ts'
import { filterSchema, triggerSchema } from './trigger.ts'
import { duration, LIMITS, label, language, slug } from './values.ts'

export const DEFAULT_MAX_LATENESS = '24h'

// Diffs, counts and the journal all find a step by its id, so even a draft may not repeat one.
function checkTree(steps: Step[], context: z.RefinementCtx): void {
  const refuse = (message: string): void => context.addIssue({ code: 'custom', message })
  const ids = allSteps(steps).map((step) => step.id)
  if (ids.length > LIMITS.steps) return refuse(`Give at most ${LIMITS.steps} steps in all`)
  if (depthOf(steps) > LIMITS.depth) refuse(`Nest branches at most ${LIMITS.depth} deep`)
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index)
  if (repeated) refuse(`Two steps have the id "${repeated}". Give each step its own`)
}

const exitSchema = z
  .strictObject({
    onCancel: z.boolean().optional().meta({
      description:
        'Leave when the reservation is cancelled. Default: true, unless the trigger is about cancellations.',
    }),
    when: filterSchema.optional().meta({ description: 'Leave when any one of these holds.' }),
  })
  .meta({ id: 'JourneyExit', description: 'What ends an enrollment, checked before each message.' })

export const journeySchema = z
  .strictObject({
    name: label,
    property: slug,
    language: language
      .optional()
      .meta({ description: "The language of the base text. Default: the property's." }),
    trigger: triggerSchema,
    steps: z.array(stepSchema).max(LIMITS.steps).superRefine(checkTree),
    exit: exitSchema.optional(),
    maxLateness: duration.optional().meta({
      description: `A message overdue by more than this is skipped. Default: ${DEFAULT_MAX_LATENESS}.`,
    }),
  })
  .meta({
    id: 'JourneyDefinition',
    description: 'A journey as its author writes it. A draft may be unfinished.',
  })

export type Journey = z.infer<typeof journeySchema>
