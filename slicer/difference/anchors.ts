// Where the alignment of two executions starts.
import { getOrInsert } from '../../support/maps.ts';
import type { StepId } from '../../trace/format.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Execution } from './execution.ts';

/** What only a candidate has counts for this much: it is worse to lack the code that went wrong than to run more. */
const SURPLUS = 0.2;

/** By Tversky's index, in which a member weighs the more the fewer candidates have it. */
function mostLike<T>(wanted: Set<number>, candidates: [T, Set<number>][]): T | undefined {
  const holders = new Map<number, number>();
  for (const [, set] of candidates) for (const each of set) holders.set(each, (holders.get(each) ?? 0) + 1);
  const weigh = (members: number[]): number =>
    members.reduce((sum, each) => sum + Math.log(1 + candidates.length / (holders.get(each) ?? Infinity)), 0);
  const whole = weigh([...wanted]);
  const scored = candidates.map(([candidate, set]) => {
    const [shared, surplus] = [true, false].map((isIn) => weigh([...set].filter((each) => wanted.has(each) === isIn)));
    return { candidate, score: shared / (whole + SURPLUS * surplus || 1) };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.candidate;
}

/** The passing test that ran most nearly the same statements and outcomes, of those that `isCounted` picks. */
export function nearestTest(bad: Test, passing: Test[], isCounted: (counter: number) => boolean): Test | undefined {
  const countersOf = ({ early }: Test): Set<number> =>
    new Set(early.counts.flatMap((pairs) => pairs.filter((counter, i) => i % 2 === 0 && isCounted(counter))));
  return mostLike(
    countersOf(bad),
    passing.map((test) => [test, countersOf(test)]),
  );
}

/** The calls from a test into the code under test, each with the function that it entered and the sites that it ran. */
function entriesOf(
  execution: Execution,
  isTestCode: (file: string) => boolean,
): Map<StepId, { callee: string; sites: Set<number> }> {
  const entries: ReturnType<typeof entriesOf> = new Map();
  const entryOf = new Map<StepId, StepId>();
  for (const [step, parent] of execution.parents) {
    const { id, file, site } = execution.at(step);
    const isEntered = parent !== 0 && !isTestCode(file.path) && isTestCode(execution.at(parent).file.path);
    const entry = isEntered ? parent : entryOf.get(parent);
    if (entry === undefined) continue;
    entryOf.set(step, entry);
    getOrInsert(entries, entry, () => ({ callee: `${site.owner} ${file.path}`, sites: new Set<number>() })).sites.add(
      id,
    );
  }
  return entries;
}

/** Pairs each call that a failing test makes with the call of that function in a passing one that is most like it. */
export function anchorsOfTests(
  bad: Execution,
  good: Execution,
  isTestCode: (file: string) => boolean,
): Map<StepId, StepId> {
  const theirs = [...entriesOf(good, isTestCode)];
  const pairs = [...entriesOf(bad, isTestCode)].flatMap(([step, { callee, sites }]): [StepId, StepId][] => {
    const partner = mostLike(
      sites,
      theirs.flatMap(([other, entry]): [StepId, Set<number>][] =>
        entry.callee === callee ? [[other, entry.sites]] : [],
      ),
    );
    return partner === undefined ? [] : [[step, partner]];
  });
  return new Map(pairs);
}

/** Pairs two steps of one site, and the rounds and calls around them, for as long as those are alike and not the same. */
export function anchorsAbove(bad: Execution, from: StepId, good: Execution, to: StepId): Map<StepId, StepId> {
  const anchors = new Map([[from, to]]);
  for (
    let [a, b] = [bad.parents.get(from)!, good.parents.get(to)!];
    a && b && (a !== b || bad.stream !== good.stream);
  ) {
    anchors.set(a, b);
    if (bad.at(a) !== good.at(b)) break;
    [a, b] = [bad.outsideOf(a), good.outsideOf(b)];
  }
  return anchors;
}
