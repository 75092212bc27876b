export { TemplateError } from './limits.ts'
export type { Rendering } from './render.ts'
export { renderEmail, renderMessage, renderSms, renderWebhook, renderWhatsapp } from './render.ts'
export { knownVariables, templateVariableSchema } from './variables.ts'
