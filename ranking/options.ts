// What can be asked of `locate`.
import { checkReruns, type RerunOptions } from '../runners/rerun/options.ts';
import { KINDS, type SliceKind } from '../slicer/result.ts';
import type { Formula } from '../spectrum/formulas.ts';
import { demand, demandCount, demandOneOf } from '../support/problem.ts';
import type { Level } from './result.ts';

export interface LocalisationOptions extends RerunOptions {
  /** In place of a command: files or folders with the coverage of each test, and the tests' outcomes, from other tools. */
  from?: string | string[];
  /** A commit at which the tests passed. By default uncommitted changes count as evidence, and with `false` none do. */
  since?: string | false;
  /** Names of techniques, or `all`. The default is the formula, the slices of failing tests, and stack traces. */
  technique?: string | string[];
  /** The name of a formula, an expression over `ef`, `ep`, `nf` and `np`, or a function. The default is `ochiai`. */
  formula?: string | Formula;
  /** What is ranked. The default is `statement`. */
  level?: Level;
  /** Of slices. The default is `full`. */
  kind?: SliceKind;
  /** With `false`, a failing test's coverage goes on past its first failure. */
  cut?: boolean;
  /** With `false`, nothing is flipped or mutated. */
  rerun?: boolean;
  /** With `false`, the first suspects get no values, which saves one traced run. */
  values?: boolean;
  /** In seconds, from when the re-runs start. The default is 30. */
  budget?: number;
  /** The most mutants of one statement. The default is 12. */
  mutants?: number;
  /** The URL of a Redis server. Flips and mutants then run in the `whyslice worker` processes that share it. */
  queue?: string;
  /** With `false`, the results of an earlier search that was cut short are dropped. */
  resume?: boolean;
  /** Whether to add the dependence graph of the failures, which the T-score needs. */
  graph?: boolean;
  /** Whether to record all that the `html` format needs, which takes longer. */
  explorable?: boolean;
}

export function checkOptions(options: LocalisationOptions): void {
  const { kind = 'full', level = 'statement' } = options;
  demandOneOf('kind of slice', kind, KINDS);
  demandOneOf('level', level, ['statement', 'function', 'file']);
  const { since, from } = options;
  demand(
    !since || from === undefined,
    'Changes can be undone only where tests are run',
    'Leave out `{ since }` or `{ from }`.',
  );
  demandCount('number of mutants', options.mutants, 1);
  checkReruns(options);
}

/** The learned weights hold only for their own signals. Whoever picks techniques or a formula gets the mean of those. */
export const usesLearnedRanking = ({ formula, from, technique = 'all' }: LocalisationOptions): boolean =>
  formula === undefined && from === undefined && [technique].flat().includes('all');
