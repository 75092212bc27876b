import type { Journey } from '../model/journey.ts'
import type { MessageStep } from '../model/messages.ts'
import type { Property } from '../model/property.ts'
import type { Step, WaitStep } from '../model/steps.ts'
import { allSteps, isMessage } from '../model/tree.ts'
import { durationMs } from '../model/values.ts'
import { checkText, languagesOf } from './check-text.ts'
import { checkConditions, checkEvent, checkTrigger } from './check-trigger.ts'
import { isAboutCancelling } from './exit.ts'
import { type Check, type Finding, finding, isError } from './findings.ts'
import { isQuiet } from './local-time.ts'
import { goesToGuest } from './send.ts'

interface Checking {
  journey: Journey
  property: Property
  /** Every language that some message is translated into. */
  languages: Set<string>
}

function checkMessage(step: MessageStep, checking: Checking): Finding[] {
  const findings = checkText(step, checking.property)
  if (step.type === 'webhook' || !goesToGuest(step)) return findings
  // An approved WhatsApp template takes no footer, so the link has to be one of its variables.
  const linked =
    step.type !== 'whatsapp' ||
    Object.values(step.variables ?? {})
      .join()
      .includes('unsubscribeUrl')
  if (step.purpose === 'marketing' && !linked) {
    findings.push(finding('no_unsubscribe', 'purpose'))
  }
  const own = languagesOf(step)
  const language = [...checking.languages].find((tag) => !own.includes(tag))
  if (language) findings.push(finding('missing_translation', 'translations', { language }))
  return findings
}

function checkWait(step: WaitStep, { journey, property }: Checking): Finding[] {
  const { until } = step
  if ((step.for === undefined) === (until === undefined)) return [finding('wait_needs_one', 'for')]
  const findings = journey.steps.at(-1) === step ? [finding('trailing_wait', 'type')] : []
  if (!until) return findings
  const { quietHours } = property
  if (quietHours && quietHours.appliesTo !== 'marketing' && isQuiet(quietHours, until.time)) {
    const params = { time: until.time, to: quietHours.to }
    findings.push(finding('wait_in_quiet_hours', 'until.time', params))
  }
  const { event } = journey.trigger
  const reached =
    event === 'guest.checked_out' ||
    (event === 'guest.checked_in' && until.date === 'reservation.arrival')
  if (reached && (until.days ?? 0) < 0) findings.push(finding('wait_already_past', 'until.days'))
  return findings
}

function checkStep(step: Step, checking: Checking): Finding[] {
  const { property } = checking
  switch (step.type) {
    case 'wait':
      return checkWait(step, checking)
    case 'waitForEvent':
      return [
        ...checkEvent(step.event, 'event'),
        ...checkConditions(step.filter, 'filter', property),
      ]
    case 'branch':
      if (step.branches.length === 0) return [finding('no_branches', 'branches', { least: 1 })]
      return step.branches.flatMap(({ when }, index) =>
        when.length === 0
          ? finding('empty_condition', `branches.${index}.when`)
          : checkConditions(when, `branches.${index}.when`, property),
      )
    case 'split': {
      if (step.branches.length < 2) return [finding('no_branches', 'branches', { least: 2 })]
      const total = step.branches.reduce((sum, { percent }) => sum + percent, 0)
      return total === 100 ? [] : [finding('split_total', 'branches', { total })]
    }
    default:
      return checkMessage(step, checking)
  }
}

export function checkJourney(journey: Journey, property: Property): Check {
  const steps = allSteps(journey.steps)
  const messages = steps.filter(isMessage)
  const languages = new Set(messages.flatMap(languagesOf))
  const findings = [
    ...checkTrigger(journey, property),
    ...checkConditions(journey.exit?.when, 'exit.when', property),
  ]
  if (messages.length === 0) findings.push(finding(steps[0] ? 'no_messages' : 'no_steps', 'steps'))
  if (journey.exit?.onCancel && isAboutCancelling(journey.trigger)) {
    findings.push(finding('always_exits', 'exit.onCancel'))
  }
  if (journey.maxLateness && durationMs(journey.maxLateness) < 60_000) {
    findings.push(finding('lateness_too_short', 'maxLateness'))
  }
  for (const step of steps) {
    const found = checkStep(step, { journey, property, languages })
    for (const each of found) findings.push({ ...each, stepId: step.id })
  }
  return { errors: findings.filter(isError), warnings: findings.filter((each) => !isError(each)) }
}
