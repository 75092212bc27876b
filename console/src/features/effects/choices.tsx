import { Box, Button, Text } from '@mantine/core'
import { type ReactNode, useId, useState } from 'react'
import { Allowed, Card, oneOf } from '../../ui/index.ts'
import type { Effect, EffectAction } from './data.ts'
import { actionLabel, DecisionDialog, type Draft, whatItDoes } from './dialog.tsx'
import classes from './effects.module.css'
import { Risk } from './risk.tsx'
import { t } from './texts/index.ts'

/** The safest first, and the one that may duplicate last. */
const ORDER: EffectAction[] = [
  'recover',
  'correct',
  'confirm',
  'declareNotStarted',
  'abandon',
  'authorizeNew',
]

/** The actions that the engine allows now. */
export function Choices({ effect }: { effect: Effect }): ReactNode {
  // The dialog keeps the effect as it was seen, so that it cannot answer a later doubt.
  const [opened, setOpened] = useState<{ action: EffectAction; seen: Effect }>()
  // What was typed outlives a refusal, and the second look that it calls for.
  const [drafts, setDrafts] = useState<Partial<Record<EffectAction, Draft>>>({})
  const offered = ORDER.filter((action) => effect.actions.includes(action))
  return (
    <>
      {offered.length > 0 && (
        <Card flush title={t('choices')}>
          <Box fz="sm" className={classes.choices}>
            <Allowed needs="operator" explain>
              {offered.map((action) => (
                <Choice
                  key={action}
                  {...{ action, effect }}
                  onClick={() => setOpened({ action, seen: effect })}
                />
              ))}
            </Allowed>
          </Box>
        </Card>
      )}
      {opened && (
        <DecisionDialog
          {...opened}
          draft={drafts[opened.action] ?? {}}
          onChange={(draft) => setDrafts({ [opened.action]: draft })}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  )
}

function Choice(props: { action: EffectAction; effect: Effect; onClick: () => void }): ReactNode {
  const { action, effect, onClick } = props
  const id = useId()
  return (
    <div className={classes.choice} data-apart={action === 'authorizeNew' || undefined}>
      <Button
        variant={oneOf(['recover', 'correct'], action) ? 'filled' : 'default'}
        px="xs"
        aria-describedby={id}
        onClick={onClick}
      >
        {actionLabel(action, effect)}
      </Button>
      <div id={id}>
        <Text size="sm" mb={4}>
          {whatItDoes(action, effect)}
        </Text>
        <Risk action={action} />
      </div>
    </div>
  )
}
