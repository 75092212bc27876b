import { AsyncLocalStorage } from 'node:async_hooks'
import { decode, encode } from '../../core/codec.ts'
import { type Duration, toMs } from '../../core/duration.ts'
import { Cancelled, CertezaError, show } from '../../core/errors.ts'
import {
  checkDate,
  checkFlag,
  checkFunction,
  checkName,
  checkOptions,
  checkText,
  invalidOption,
} from '../../core/options.ts'
import { checkCapacity } from '../capacity/definition.ts'
import { Effect } from '../effects/definition.ts'
import { type EntryKind, entryKey, type Outcome } from '../journal/entries.ts'
import { placement, START_RULES, type StartRules } from '../runs/start-options.ts'
import { checkWorkflow, type Workflow } from '../runs/workflow.ts'
import type { Work } from './attempt.ts'
import { type Offspring, performChild, performStart } from './child.ts'
import { performEffect } from './effect.ts'
import type { Stage } from './operation.ts'
import { optionalEffect, optionalStep, valueOrThrow } from './outcomes.ts'
import type { Call } from './replay.ts'
import { performStep, stepSettings } from './step.ts'
import type { AskOptions, Context, EffectCallOptions, StepOptions } from './types.ts'
import { performSignalWait, performSleep, receivedSignal, taskPerformer } from './waiting.ts'

export interface ContextStage extends Stage {
  /** True while a step's code, and not the workflow's, is what can be running. */
  readonly insideStep: boolean
  ask(call: Call): void
  fail(error: unknown): void
  /** Made at the first cleanup: on Node 20, one that is in use slows every promise in the process. */
  cleanups: AsyncLocalStorage<true> | undefined
}

/** How a call is carried out, and what the workflow gets from its outcome. */
interface Plan {
  perform: Call['perform']
  read?(outcome: Outcome, step: string): unknown
}

type Optional = { optional?: boolean }

const MOST_MISTAKES = 1000

const ignore = (): void => {}

/** Checks each call's arguments and turns it into a journalled Call. Its functions need no `this`. */
export function createContext(stage: ContextStage): Context {
  const { job, host, replay } = stage
  let mistakes = 0

  function call(kind: EntryKind, name: string, plan: () => Plan): Promise<unknown> {
    const promise = new Promise((resolve, reject) => {
      let planned: Plan & { step: string }
      try {
        checkName(`The name of ${kind === 'effect' ? 'an' : 'a'} ${kind}`, name)
        if (stage.insideStep) throw calledInsideStep(name)
        planned = Object.assign(plan(), { step: replay.number(kind, name) })
      } catch (error) {
        // A loop that swallows these would never yield to the event loop, and so stop every run.
        return ++mistakes > MOST_MISTAKES ? stage.fail(error) : reject(error)
      }
      const { perform, read = valueOrThrow, step } = planned
      const settle = (outcome: Outcome): void => {
        try {
          if (outcome.event === 'cancelled') throw new Cancelled(`Run ${job.id} was cancelled`)
          resolve(read(outcome, step))
        } catch (error) {
          reject(error)
        }
      }
      stage.ask({
        kind,
        name,
        step,
        key: entryKey({ kind, step }),
        shielded: stage.cleanups?.getStore() === true,
        perform,
        settle,
      })
    })
    // A workflow may await it much later, or never, as with the loser of a race.
    promise.catch(ignore)
    return promise
  }

  function draw<Value>(kind: 'now' | 'random', fresh: () => Value): Value {
    // A step's result is journalled whole, so what it draws need not be.
    if (stage.insideStep) return fresh()
    const step = replay.number(kind, kind)
    const key = entryKey({ kind, step })
    const value = replay.lastNote(key)?.value ?? encode(kind, fresh())
    const perform: Call['perform'] = async (operation) =>
      void (await operation.note({ event: 'drawn', value }))
    stage.ask({ kind, name: kind, step, key, shielded: true, perform })
    return decode(value)
  }

  const context = {
    runId: job.id,
    lineageId: job.run.scope,
    tenant: job.tenant,

    step: (name: string, work: Work, options: StepOptions & Optional = {}) =>
      call('step', name, () => {
        checkFunction(`The work of step "${name}"`, work)
        const settings = stepSettings(name, options)
        return {
          perform: (operation) => performStep(operation, work, settings),
          read: settings.optional ? optionalStep : valueOrThrow,
        }
      }),

    effect: (
      name: string,
      effect: Effect,
      input: unknown,
      options: EffectCallOptions & Optional = {},
    ) =>
      call('effect', name, () => {
        checkOptions(`ctx.effect("${name}")`, options, ['intent', 'capacity', 'optional'])
        checkRegistered(stage, name, effect)
        checkCapacity(`capacity of effect "${name}"`, options.capacity)
        const asked = {
          effect,
          input: encode(`The input of effect "${name}"`, input),
          sharedIntent:
            options.intent === undefined ? undefined : checkName('intent', options.intent),
          capacity: options.capacity ?? effect.options.capacity,
          optional: checkFlag(`optional of effect "${name}"`, options.optional),
        }
        return {
          perform: (operation) => performEffect(operation, asked),
          read: asked.optional ? optionalEffect : valueOrThrow,
        }
      }),

    sleep: (name: string, until: Duration | Date) =>
      call('sleep', name, () => {
        const what = `The length of sleep "${name}"`
        const end =
          until instanceof Date ? { until: checkDate(what, until) } : { delayMs: toMs(what, until) }
        return { perform: (operation) => performSleep(operation, end) }
      }),

    waitForSignal(given: string | string[], options: { timeout?: Duration } = {}) {
      const names = [given].flat()
      return call('signal', names.join('|').slice(0, 255).toWellFormed(), () => {
        checkOptions('ctx.waitForSignal', options, ['timeout'])
        for (const name of names) checkName("A signal's name", name)
        const delayMs = timeoutMs(options.timeout)
        return {
          perform: (operation) => performSignalWait(operation, names, delayMs),
          read: ({ value, detail }) => receivedSignal(value, detail?.signal),
        }
      })
    },

    ask: (name: string, options: AskOptions<string>) =>
      call('task', name, () => {
        checkOptions(`ctx.ask("${name}")`, options, ['title', 'choices', 'payload', 'timeout'])
        const title = checkText(`title of task "${name}"`, options.title, 1000)
        const choices = checkChoices(`choices of task "${name}"`, options.choices)
        return {
          perform: taskPerformer({
            title,
            choices,
            payload: options.payload,
            delayMs: timeoutMs(options.timeout),
          }),
        }
      }),

    child: (
      name: string,
      workflow: Workflow,
      input: unknown,
      options: { priority?: number } = {},
    ) =>
      call('child', name, () => {
        checkOptions(`ctx.child("${name}")`, options, ['priority'])
        const child = offspring(workflow, input, { priority: job.priority, ...options })
        return { perform: (operation) => performChild(operation, child) }
      }),

    start: (name: string, workflow: Workflow, input: unknown, options: StartRules = {}) =>
      call('start', name, () => {
        checkOptions(`ctx.start("${name}")`, options, START_RULES)
        const detached = offspring(workflow, input, options)
        return { perform: (operation) => performStart(operation, detached) }
      }),

    async cleanup(work: () => unknown) {
      checkFunction('The argument of ctx.cleanup', work)
      stage.cleanups ??= new AsyncLocalStorage()
      return stage.cleanups.run(true, work)
    },

    now: () => draw('now', () => new Date(host.clock.now())),
    random: () => draw('random', Math.random),
  }
  return context as Context
}

function offspring(workflow: Workflow, input: unknown, rules: StartRules): Offspring {
  checkWorkflow('The workflow to start', workflow)
  // A copy, since the run starts a moment later and the workflow may go on to change the value.
  const copy = decode(encode(`The input of workflow "${workflow.name}"`, input))
  return { workflow, input: copy, placement: placement(rules) }
}

function timeoutMs(timeout: Duration | undefined): number | undefined {
  return timeout === undefined ? undefined : toMs('timeout', timeout)
}

function checkChoices(what: string, choices: readonly string[]): string[] {
  if (!Array.isArray(choices) || choices.length === 0 || choices.length > 100) {
    throw invalidOption(what, choices, 'an array of 1 to 100 choices')
  }
  return [...new Set(choices.map((choice) => checkName(`One of the ${what}`, choice)))]
}

// Whichever worker settles a doubt must find the effect by its name alone.
function checkRegistered({ host }: Stage, step: string, effect: Effect): void {
  if (!(effect instanceof Effect)) {
    throw invalidOption(
      `The effect of step "${step}"`,
      effect,
      'what effect({ name, send }) returns',
    )
  }
  if (host.effects.get(effect.name) === effect) return
  throw new CertezaError(
    'invalid_option',
    `Effect "${effect.name}" is not registered. Add it to createEngine({ effects }), and rerun the run.`,
  )
}

function calledInsideStep(name: string): CertezaError {
  return new CertezaError(
    'invalid_option',
    `${show(name)} was called from inside a step, or after awaiting something that did not come ` +
      "from ctx. Neither can be replayed: make ctx calls only in the workflow's own code.",
  )
}
