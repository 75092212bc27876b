import { z } from 'zod'
import { MAIL_FAULTS, type MailFault } from '../../connectors/smtp-failure.ts'

export const Fault = z
  .enum(MAIL_FAULTS)
  .nullable()
  .meta({ description: 'Why a mail server took nothing, as a code' })

/** Null for any error but a mail server's. */
export const faultOf = (error: unknown): MailFault | null =>
  Fault.safeParse(Object(error).fault).data ?? null
