import {
  checkFunction,
  checkInteger,
  checkName,
  checkOptions,
  invalidOption,
} from '../../core/options.ts'
import { checkSchema, type Schema } from '../../core/schema.ts'

export interface WorkflowOptions<Given = unknown, Input = Given> {
  name: string
  /** Raise it when the steps change. A run keeps the version that it started with. Default 1. */
  version?: number
  /** Checks and shapes the input when a run is started. */
  input?: Schema<Given, Input>
}

declare const types: unique symbol

/** `Given` is what a start takes, before the schema has shaped it. */
export class Workflow<Given = unknown, Output = unknown> {
  readonly name: string
  readonly version: number
  /** @internal */
  readonly schema: Schema | undefined
  /** @internal */
  readonly body: (ctx: never, input: never) => unknown
  /** Carries the types; it has no value. */
  declare readonly [types]?: { start(input: Given): Output }

  /** @internal */
  constructor(options: WorkflowOptions, body: (ctx: never, input: never) => unknown) {
    checkOptions('workflow', options, ['name', 'version', 'input'])
    this.name = checkName("A workflow's name", options.name)
    this.version = checkInteger(`version of workflow "${this.name}"`, options.version ?? 1, 1)
    checkSchema(`input of workflow "${this.name}"`, options.input)
    checkFunction(`The body of workflow "${this.name}"`, body)
    this.schema = options.input
    this.body = body
  }
}

export function checkWorkflow(what: string, value: unknown): asserts value is Workflow {
  if (!(value instanceof Workflow)) {
    throw invalidOption(what, value, 'what workflow({ name }, body) returns')
  }
}
