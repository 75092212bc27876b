import type { Engine } from '../../index.ts'
import type { Location } from '../database.ts'
import { type Figures, playRound, prepareRound, type Round, WORK } from './round.ts'
import { SCENARIOS, type Scenario } from './scenarios.ts'
import { withScratchEngine } from './scratch.ts'
import { CONCLUSION, heading, introduction, outcome, progress, table } from './text.ts'
import { wrongFigures } from './verdict.ts'

export interface DemoOptions {
  /** Default: a temporary folder. */
  location: Location | undefined
  /** Whether a terminal gets a line of progress that is redrawn. */
  live: boolean
  signal: AbortSignal
}

/** Plays every scenario and prints its figures. Throws if one of them is wrong. */
export async function demo(options: DemoOptions): Promise<void> {
  print(introduction(options.location))
  const rounds = await Promise.all(SCENARIOS.map(prepareRound))
  const code = {
    workflows: rounds.map(({ workflow }) => workflow),
    effects: rounds.flatMap(({ effects }) => effects),
  }
  const results = await withScratchEngine(options.location, code, (engine) =>
    playAll(engine, rounds, options),
  ).finally(() => Promise.all(rounds.map(({ carrier }) => carrier.close())))

  print(table(results))
  const wrong = [...results].flatMap(([scenario, figures]) => wrongFigures(scenario, figures))
  if (wrong.length > 0) {
    throw new Error(['These figures are wrong. Please report it as a bug.', ...wrong].join('\n  '))
  }
  print(CONCLUSION)
}

async function playAll(
  engine: Engine,
  rounds: Round[],
  { live, signal }: DemoOptions,
): Promise<Map<Scenario, Figures>> {
  const draw = live && process.stdout.isTTY ? redraw : (): void => {}
  const results = new Map<Scenario, Figures>()
  await engine.work(WORK)
  for (const round of rounds) {
    signal.throwIfAborted()
    print(heading(round.scenario))
    const onProgress = (completed: number): void => draw(progress(completed))
    const figures = await playRound(engine, round, { signal, onProgress }).finally(() => draw(''))
    print(outcome(figures))
    results.set(round.scenario, figures)
  }
  return results
}

function print(lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`)
}

// A line that wrapped could not be erased.
function redraw(line: string): void {
  const { stdout } = process
  stdout.cursorTo(0)
  stdout.write(line.slice(0, (stdout.columns || 80) - 1))
  stdout.clearLine(1)
}
