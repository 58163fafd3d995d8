// Where the alignment of two executions starts.
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import type { StepId } from '../../trace/format.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Execution } from './execution.ts';
import { StepMap } from './step-map.ts';

/** What only a candidate has counts for this much: it is worse to lack the code that went wrong than to run more. */
const SURPLUS = 0.2;

/** Without an equal set, so many of the different ones are weighed. */
const MOST_WEIGHED = 500;

const signatureOf = (set: Set<number>): string => [...set].sort((a, b) => a - b).join();

/**
 * Gives the first of the candidates whose set is most like a wanted one. It goes by Tversky's index, in which a member
 * weighs the more the fewer candidates have it. A loop makes many calls that are alike, so equal sets are weighed once.
 */
function likenessAmong<T>(
  candidates: [T, Set<number>][],
  most = candidates.length,
): (wanted: Set<number>) => T | undefined {
  const holders = new Map<number, number>();
  for (const [, set] of candidates) for (const each of set) holders.set(each, (holders.get(each) ?? 0) + 1);
  const weights = new Map([...holders].map(([each, count]) => [each, Math.log(1 + candidates.length / count)]));
  const firsts = new Map<string, [T, Set<number>]>();
  for (const each of candidates) if (each[1].size > 0) getOrInsert(firsts, signatureOf(each[1]), () => each);
  const weighed = spread([...firsts.values()], most);

  function mostLike(wanted: Set<number>): T | undefined {
    const whole = [...wanted].reduce((sum, each) => sum + (weights.get(each) ?? 0), 0);
    let best: { candidate?: T; score: number } = { score: 0 };
    for (const [candidate, set] of weighed) {
      let [shared, surplus] = [0, 0];
      for (const each of set)
        if (wanted.has(each)) shared += weights.get(each)!;
        else surplus += weights.get(each)!;
      const score = shared / (whole + SURPLUS * surplus || 1);
      if (score > best.score) best = { candidate, score };
    }
    return best.candidate;
  }
  const known = new Map([...firsts].map(([signature, [candidate]]): [string, T | undefined] => [signature, candidate]));
  return (wanted) => getOrInsert(known, signatureOf(wanted), () => mostLike(wanted));
}

/** The passing test that ran most nearly the same statements and outcomes, of those that `isCounted` picks. */
export function nearestTest(bad: Test, passing: Test[], isCounted: (counter: number) => boolean): Test | undefined {
  const countersOf = ({ early }: Test): Set<number> =>
    new Set(early.counts.flatMap((pairs) => pairs.filter((counter, i) => i % 2 === 0 && isCounted(counter))));
  return likenessAmong(passing.map((test): [Test, Set<number>] => [test, countersOf(test)]))(countersOf(bad));
}

/** The calls from a test into the code under test, each with the function that it entered and the sites that it ran. */
function entriesOf(
  execution: Execution,
  isTestCode: (file: string) => boolean,
): Map<StepId, { callee: string; sites: Set<number> }> {
  const entries: ReturnType<typeof entriesOf> = new Map();
  const entryOf = new StepMap(execution.stream);
  for (const step of execution.steps) {
    const parent = execution.parents.get(step)!;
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
  const theirs = groupBy(entriesOf(good, isTestCode), ([, { callee }]) => callee);
  const choosers = new Map(
    [...theirs].map(([callee, calls]) => {
      const candidates = calls.map(([step, { sites }]): [StepId, Set<number>] => [step, sites]);
      return [callee, likenessAmong(candidates, MOST_WEIGHED)];
    }),
  );
  const pairs = [...entriesOf(bad, isTestCode)].flatMap(([step, { callee, sites }]): [StepId, StepId][] => {
    const partner = choosers.get(callee)?.(sites);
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
