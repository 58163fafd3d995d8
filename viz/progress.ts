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

/** One line. Until the number of tests is known, a block moves to and fro. */
export function renderProgress({ phase, tests, total }: Progress, elapsedMs: number): string {
  const room = CELLS - BLOCK;
  const from = total === undefined ? room - Math.abs((Math.floor(elapsedMs / MS_PER_CELL) % (2 * room)) - room) : 0;
  const filled = total === undefined ? BLOCK : Math.round((CELLS * tests) / total);
  const bar = ('░'.repeat(from) + '█'.repeat(filled)).padEnd(CELLS, '░');
  const [doing, unit] = PHASES[phase];
  const count = total === undefined ? plural(tests, unit) : `${tests} of ${plural(total, unit)}`;
  return `${bar} ${doing}: ${count}, ${Math.floor(elapsedMs / 1000)} s`;
}
