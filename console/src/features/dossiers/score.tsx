import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import classes from './dossiers.module.css'
import { LOOKS, percent } from './state.tsx'
import { t } from './texts/index.ts'

interface Bands {
  approve: number
  reject: number
}

/** The three bands to scale, with a score on them if there is one. */
export function Score({
  score,
  bands,
  partial,
}: {
  score?: number
  bands: Bands
  partial?: boolean
}): ReactNode {
  const words = { approve: percent(bands.approve), reject: percent(bands.reject) }
  const spans = [
    { verdict: 'rejected', width: bands.reject },
    { verdict: 'review', width: bands.approve - bands.reject },
    { verdict: 'approved', width: 1 - bands.approve },
  ] as const
  const shown = spans.filter(({ verdict, width }) => width > 0 || verdict === 'approved')
  const isScored = typeof score === 'number'
  return (
    <div>
      {isScored && (
        <Text size="sm" c="dimmed" mb={10}>
          <Text span fz={22} fw={600} c="var(--mantine-color-text)" mr={4}>
            {percent(score)}
          </Text>{' '}
          {t(partial ? 'score.soFar' : 'score.of')}
        </Text>
      )}
      <div className={classes.scale} aria-hidden>
        {shown.map(({ verdict, width }) => (
          <span
            key={verdict}
            data-tone={LOOKS[verdict].tone}
            style={{ width: `${width * 100}%` }}
          />
        ))}
        {isScored && <i style={{ left: `${score * 100}%` }} />}
      </div>
      <ul className={classes.legend} aria-label={t('score.bands')}>
        {shown.map(({ verdict }) => {
          const { tone, icon: Sign } = LOOKS[verdict]
          return (
            <li key={verdict} data-tone={tone}>
              <Sign size={14} aria-hidden />
              {t(`score.${verdict}`, words)}
            </li>
          )
        })}
      </ul>
    </div>
  )
}
