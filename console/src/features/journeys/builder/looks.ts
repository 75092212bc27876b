import {
  IconArrowsShuffle,
  IconBellRinging,
  IconBolt,
  IconBrandWhatsapp,
  IconClock,
  IconMail,
  IconMessage,
  IconSitemap,
  IconWebhook,
} from '@tabler/icons-react'
import type { Look } from '../../../ui/index.ts'
import type { Step } from '../model/types.ts'

export const LOOKS: Record<Step['type'] | 'trigger', Look> = {
  trigger: { tone: 'good', icon: IconBolt },
  email: { tone: 'accent', icon: IconMail },
  sms: { tone: 'accent', icon: IconMessage },
  whatsapp: { tone: 'accent', icon: IconBrandWhatsapp },
  webhook: { tone: 'accent', icon: IconWebhook },
  wait: { tone: 'neutral', icon: IconClock },
  waitForEvent: { tone: 'neutral', icon: IconBellRinging },
  branch: { tone: 'info', icon: IconSitemap },
  split: { tone: 'info', icon: IconArrowsShuffle },
}
