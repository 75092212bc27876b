import { CertezaError } from '../core/errors.ts'
import { checkName, invalidOption, suggestion } from '../core/options.ts'
import { Effect } from './effects/definition.ts'
import { effectLane, runLane } from './queue/lanes.ts'
import { checkWorkflow, type Workflow } from './runs/workflow.ts'

/** The workflows and effects that an engine was given. */
export class Registry {
  /** By lane. */
  readonly workflows = new Map<string, Workflow>()
  readonly effects = new Map<string, Effect>()

  /** Workers hold this very array, and so take up what is added after they have started. */
  readonly lanes: string[] = []

  constructor(workflows: readonly Workflow[], effects: readonly Effect[]) {
    this.add(workflows, effects)
  }

  add(workflows: readonly Workflow[], effects: readonly Effect[]): void {
    if (!Array.isArray(workflows)) throw invalidOption('workflows', workflows, 'an array')
    if (!Array.isArray(effects)) throw invalidOption('effects', effects, 'an array')
    for (const workflow of workflows) {
      checkWorkflow('One of the workflows', workflow)
      const { name, version } = workflow
      add(
        this.workflows,
        runLane(name, version),
        workflow,
        `workflows are "${name}" version ${version}. Change the name or version of one`,
      )
    }
    for (const effect of effects) {
      if (!(effect instanceof Effect))
        throw invalidOption('One of the effects', effect, 'what effect({ name, send }) returns')
      add(this.effects, effect.name, effect, `effects are named "${effect.name}". Rename one`)
    }
    const lanes = [...this.workflows.keys(), ...[...this.effects.keys()].map(effectLane)]
    this.lanes.splice(0, Infinity, ...lanes)
  }

  /** A name means the newest version that is registered. */
  readonly resolve = (workflow: Workflow | string): Workflow => {
    if (typeof workflow !== 'string') {
      checkWorkflow('The workflow to start', workflow)
      return workflow
    }
    checkName("A workflow's name", workflow)
    const all = [...this.workflows.values()]
    const [newest] = all
      .filter(({ name }) => name === workflow)
      .sort((a, b) => b.version - a.version)
    if (newest) return newest
    const names = all.map(({ name }) => name)
    throw new CertezaError(
      'not_found',
      `No workflow named "${workflow}" is registered.${suggestion(workflow, names)} ` +
        'Add it to createEngine({ workflows }), or pass the workflow itself.',
    )
  }
}

function add<Item>(items: Map<string, Item>, key: string, item: Item, clash: string): void {
  if ((items.get(key) ?? item) !== item)
    throw new CertezaError('invalid_option', `Two different ${clash}.`)
  items.set(key, item)
}
