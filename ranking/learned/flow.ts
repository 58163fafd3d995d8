// Signals from how the wrong value came about: the statements that it has come through, and the uses of their values.
import type { Closure } from '../../slicer/closure/backward.ts';
import { closuresOf } from '../../slicer/closure/sweep.ts';
import { describeFinding } from '../../slicer/slicing.ts';
import { distancesOf, type Reached } from '../../slicer/story/distances.ts';
import type { Scores } from '../../spectrum/scores.ts';
import { getOrInsert } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import type { StepId } from '../../trace/format.ts';
import { preview } from '../../trace/preview.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import type { FailureSlice } from '../slices.ts';
import { byBranch, byRepetition, functionsOf } from './coverage.ts';

/** Statements are named by their indexes. */
export interface Flow {
  /** The sites of each that are in the relevant slice. It lacks those that have only carried or rendered the wrong value. */
  reached: Map<number, Reached[]>;
  /** Those that have made or passed on a value that equals the wrong one. */
  wrong: Set<number>;
  /** For each statement, the others that have used its values. */
  users: Map<number, Set<number>>;
}

/** The failures of one group are much the same. */
const MOST_FOLLOWED = 3;
/** Of a longer slice, the uses of so many steps are looked at. A loop soon repeats itself. */
const MOST_STEPS = 200_000;
/** A use is found through so many steps that are no statement's, such as those of built-ins. */
const MOST_BETWEEN = 2;
const VALUE_WIDTH = 80;

function usersIn(closure: Closure, indexes: (number | undefined)[]): Flow['users'] {
  const users: Flow['users'] = new Map();
  const indexAt = (step: StepId): number | undefined => indexes[closure.stream.siteOf(step)];
  function follow(step: StepId, user: number, depth: number): void {
    closure.forEachDependence(step, (from, _, input) => {
      const maker = input < 0 ? user : indexAt(from);
      if (maker === undefined && depth < MOST_BETWEEN) follow(from, user, depth + 1);
      else if (maker !== undefined && maker !== user) getOrInsert(users, maker, () => new Set<number>()).add(user);
    });
  }
  let left = MOST_STEPS;
  closure.forEachStep((step) => {
    const user = left-- > 0 ? indexAt(step) : undefined;
    if (user !== undefined) follow(step, user, 0);
  });
  return users;
}

function flowOf({ recording, finding, relevant }: FailureSlice, { statements }: Evidence): Flow {
  const { trace } = recording;
  const [closure] = closuresOf(recording, 'relevant', [finding!]);
  const all = distancesOf(trace, closure, finding!).reached;
  const indexes = new Array<number | undefined>(trace.sites.length).fill(undefined);
  const reached: Flow['reached'] = new Map();
  for (const each of all) {
    const { id, file, site } = each.located;
    indexes[id] = statements.around(file.path, site.span)?.index;
    if ((relevant.get(indexes[id]!) ?? 0) > 0) getOrInsert(reached, indexes[id]!, () => []).push(each);
  }
  const { difference, value } = describeFinding(recording, finding!);
  // What is printed is a line of text, whatever the value was.
  const gistOf = (text?: string | null): typeof text =>
    finding!.kind === 'output' ? text?.replace(/^"(.*?)(?:\\n)?"$/s, '$1') : text;
  const isWrong = ({ located, stream, step, isFlow }: Reached): boolean => {
    const own = isFlow && located.site.kind !== 'predicate' ? stream.values.valueOf(step) : undefined;
    return own !== undefined && gistOf(preview(stream.values, own, VALUE_WIDTH)) === gistOf(difference?.value ?? value);
  };
  return {
    reached,
    wrong: new Set([...reached].flatMap(([index, own]) => (own.some(isWrong) ? index : []))),
    users: usersIn(closure, indexes),
  };
}

const known = new WeakMap<FailureSlice, Flow>();

/** The mean over some of the tests that have a slice. */
export function overFlows(
  group: FailingTest[],
  evidence: Evidence,
  valuesOf: (flow: Flow) => [index: number, value: number][],
): Scores {
  const slices = spread(
    group.flatMap(({ slice }) => (slice?.finding && slice.relevant.size > 0 ? slice : [])),
    MOST_FOLLOWED,
  );
  const scores: Scores = new Map();
  for (const slice of slices)
    for (const [index, value] of valuesOf(getOrInsert(known, slice, () => flowOf(slice, evidence))))
      scores.set(index, { score: (scores.get(index)?.score ?? 0) + value / slices.length });
  return scores;
}

const withReason = (scores: Scores, least: number, reason: string): Scores =>
  new Map([...scores].map(([index, { score }]) => [index, { score, reason: score >= least ? reason : undefined }]));

/** The function first, and then the statement: each gives 1/2 if it has made the wrong value or an operand of it. */
export function byProducer(group: FailingTest[], evidence: Evidence): Scores {
  const own = overFlows(group, evidence, ({ reached }) =>
    [...reached].map(([index, sites]) => [index, Number(sites.some(({ isFlow, isCopy }) => isFlow && !isCopy))]),
  );
  return new Map(
    functionsOf(group, evidence).flatMap((members) => {
      const shares = members.map(({ index }) => own.get(index)?.score ?? 0);
      const best = shares.reduce((a, b) => Math.max(a, b));
      return members.map(({ index }, i) => [index, { score: (best + shares[i]) / 2 }] as const);
    }),
  );
}

export const byWrongValue = (group: FailingTest[], evidence: Evidence): Scores =>
  withReason(
    overFlows(group, evidence, ({ wrong }) => [...wrong].map((index) => [index, 1])),
    0.5,
    'it has given the wrong value',
  );

/** For each statement, the most that any user of its values has more of some score than it has itself. */
export function fromUsers(
  group: FailingTest[],
  evidence: Evidence,
  scoreOf: (index: number) => number | undefined,
): Scores {
  return overFlows(group, evidence, ({ users }) =>
    [...users].flatMap(([index, own]): [number, number][] => {
      const score = scoreOf(index);
      return score === undefined
        ? []
        : [[index, [...own].reduce((most, user) => Math.max(most, (scoreOf(user) ?? score) - score), 0)]];
    }),
  );
}

/** A statement that many tests run may make a value that only few use. */
export function byUse(group: FailingTest[], evidence: Evidence): Scores {
  const branches = byBranch(group, evidence);
  const scores = fromUsers(group, evidence, (index) => branches.get(index)?.score);
  return withReason(scores, 1, 'its value is used by code that is particular to the failure');
}

/** Every test counts as running what runs as a file loads, so there its uses are all that coverage has to go on. */
export function byUseAfterLoading(group: FailingTest[], evidence: Evidence): Scores {
  const own = byRepetition(group, evidence);
  return new Map([...byUse(group, evidence)].filter(([index]) => !own.has(index)));
}
