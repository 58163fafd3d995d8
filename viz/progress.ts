import type { Progress } from '../runners/tests/progress.ts';
import { plural } from '../support/wording.ts';

const PHASES = {
  testing: ['Running', 'test'],
  tracing: ['Tracing', 'test'],
  switching: ['Flipping', 'instance'],
  examining: ['Trying changes to', 'statement'],
};
const CELLS = 20;
const BLOCK = 4;
const MS_PER_CELL = 100;

function describeProgress({ phase, tests, total }: Progress): string {
  const [doing, unit] = PHASES[phase];
  return `${doing}: ${total === undefined ? plural(tests, unit) : `${tests} of ${plural(total, unit)}`}`;
}

/** For a client that is sent each report. It gets a new phase at once, and otherwise one report a second. */
export function describingProgress(tell: (message: string) => void): (progress: Progress) => void {
  let last: { phase?: Progress['phase']; time: number } = { time: 0 };
  return (progress) => {
    if (progress.phase === last.phase && performance.now() - last.time < 1000) return;
    last = { phase: progress.phase, time: performance.now() };
    tell(describeProgress(progress));
  };
}

/** One line. Until the number of tests is known, a block moves to and fro. */
export function renderProgress(progress: Progress, elapsedMs: number): string {
  const { tests, total } = progress;
  const room = CELLS - BLOCK;
  const from = total === undefined ? room - Math.abs((Math.floor(elapsedMs / MS_PER_CELL) % (2 * room)) - room) : 0;
  const filled = total === undefined ? BLOCK : Math.round((CELLS * tests) / total);
  const bar = ('░'.repeat(from) + '█'.repeat(filled)).padEnd(CELLS, '░');
  return `${bar} ${describeProgress(progress)}, ${Math.floor(elapsedMs / 1000)} s`;
}
