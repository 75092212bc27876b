import { createEngine, type Engine } from '../../../index.ts'
import type { Location } from '../../database.ts'
import { print } from '../../terminal.ts'
import { withScratch } from '../scratch.ts'
import { type Figures, playRound, prepareRound, type Round, WORK } from './round.ts'
import { SCENARIOS, type Scenario } from './scenarios.ts'
import { CONCLUSION, heading, introduction, outcome, progress, table } from './text.ts'
import { wrongFigures } from './verdict.ts'

interface CheckOptions {
  /** Default: a temporary folder. */
  location: Location | undefined

  signal: AbortSignal
}

/** Plays every scenario and prints its figures. Throws if one of them is wrong. */
export async function checkDemo(options: CheckOptions): Promise<void> {
  print(...introduction(options.location))
  const rounds = await Promise.all(SCENARIOS.map(prepareRound))
  const code = {
    workflows: rounds.map(({ workflow }) => workflow),
    effects: rounds.flatMap(({ effects }) => effects),
  }
  const results = await withScratch(options.location, async (storage) => {
    const engine = await createEngine({ ...storage, ...code })
    return playAll(engine, rounds, options.signal).finally(() => engine.close())
  }).finally(() => Promise.all(rounds.map(({ carrier }) => carrier.close())))

  print(...table(results))
  const wrong = [...results].flatMap(([scenario, figures]) => wrongFigures(scenario, figures))
  if (wrong.length > 0) {
    throw new Error(['These figures are wrong. Please report it as a bug.', ...wrong].join('\n  '))
  }
  print(...CONCLUSION)
}

async function playAll(
  engine: Engine,
  rounds: Round[],
  signal: AbortSignal,
): Promise<Map<Scenario, Figures>> {
  const draw = process.stdout.isTTY ? redraw : (): void => {}
  const results = new Map<Scenario, Figures>()
  await engine.work(WORK)
  for (const round of rounds) {
    signal.throwIfAborted()
    print(...heading(round.scenario))
    const onProgress = (completed: number): void => draw(progress(completed))
    const figures = await playRound(engine, round, { signal, onProgress }).finally(() => draw(''))
    print(...outcome(figures))
    results.set(round.scenario, figures)
  }
  return results
}

// A line that wrapped could not be erased.
function redraw(line: string): void {
  const { stdout } = process
  stdout.cursorTo(0)
  stdout.write(line.slice(0, (stdout.columns || 80) - 1))
  stdout.clearLine(1)
}
