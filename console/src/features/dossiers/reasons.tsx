import { Text } from '@mantine/core'
import { IconCircleCheck, IconCircleMinus, IconCircleX, IconHelpHexagon } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { formatList, type Look } from '../../ui/index.ts'
import type { Rule } from '../pipelines/data.ts'
import { type Names, ruleText, useNames } from '../pipelines/names.ts'
import type { Held, Reason } from './data.ts'
import { Evidence } from './evidence.tsx'
import { Line, Lines } from './line.tsx'
import { t } from './texts/index.ts'

/** In the order that a reviewer wants them. */
const LOOKS: Record<Reason['outcome'], Look> = {
  failed: { tone: 'bad', icon: IconCircleX },
  doubtful: { tone: 'warn', icon: IconHelpHexagon },
  passed: { tone: 'good', icon: IconCircleCheck },
  skipped: { tone: 'neutral', icon: IconCircleMinus },
}

interface ReasonsProps {
  reasons: Reason[]
  /** Those that were applied, for their figures. */
  rules: Rule[]
  documents: Held[]
}

export function askedBy(reason: Reason, rules: Rule[], names: Names): string {
  const rule = rules.find(({ id }) => id === reason.rule)
  return rule ? ruleText(rule, names) : formatList(reason.fields.map(names.field))
}

export function Reasons({ reasons, rules, documents }: ReasonsProps): ReactNode {
  const names = useNames()
  const rank = ({ outcome }: Reason): number => Object.keys(LOOKS).indexOf(outcome)
  return (
    <Lines label={t('reasons.title')}>
      {reasons
        .toSorted((a, b) => rank(a) - rank(b))
        .map((reason) => {
          const { outcome, code, weight, knockOut } = reason
          const asks = askedBy(reason, rules, names)
          return (
            <Line
              key={reason.rule}
              look={LOOKS[outcome]}
              title={reason.name ?? asks}
              aside={knockOut ? t('reasons.knockOut') : t('reasons.weight', { weight })}
            >
              <Text span inherit fw={500} c="var(--tone)">
                {t(`outcome.${outcome}`)}
              </Text>
              {code !== 'passed' && ` ${t(`code.${code}`)}`}
              {reason.name && outcome !== 'passed' && <div>{t('reasons.asks', { asks })}</div>}
              {reason.evidence.map((evidence) => (
                <Evidence
                  key={`${evidence.document} ${evidence.section} ${evidence.field}`}
                  {...{ evidence, outcome, documents, names }}
                />
              ))}
            </Line>
          )
        })}
    </Lines>
  )
}
