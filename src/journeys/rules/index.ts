export { checkJourney } from './check.ts'
export { matches } from './conditions.ts'
export { copyStep } from './copy.ts'
export { differsOnlyInText, diffJourneys, diffSchema, type JourneyDiff } from './diff.ts'
export { type Check, checkSchema, type Finding, type FindingCode } from './findings.ts'
export { chooseBranch, chooseSplit, endsWait } from './forks.ts'
export { SAMPLE_GUEST, sampleReservation } from './sample.ts'
export type { ExitReason, SendDecision, SkipReason } from './send.ts'
export {
  countsTowardsCap,
  decideSend,
  dueAfter,
  EXIT_REASONS,
  goesToGuest,
  SKIP_REASONS,
} from './send.ts'
export { simulate } from './simulate.ts'
export { type Admission, admit, awaitedConfirmation } from './trigger.ts'
export { type WaitTarget, waitTarget } from './wait.ts'
