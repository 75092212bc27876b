export { type JourneysOptions, journeys } from './module.ts'
