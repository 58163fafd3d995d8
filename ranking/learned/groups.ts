// Tells independent faults apart: failing tests go together if they point at the same statements.
import { isClean } from '../../mutation/scores.ts';
import { groupBy } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';

/** Two tests are taken to have one fault unless two faults explain them this many times as well. Most red suites have one. */
const ODDS_OF_ONE = 4;

/**
 * How much likelier two failures are if they have one fault than if each has its own (a Bayes factor). It is high if any one
 * statement explains both.
 */
function supportForOne(a: Map<number, number>, b: Map<number, number>): number {
  let same = 0;
  for (const [index, chance] of a) same += chance * (b.get(index) ?? 0);
  return (same * (a.size + b.size)) / 2;
}

/** `chancesOf` gives each statement's chance of being the fault behind one test. */
export function groupsOf(
  failing: FailingTest[],
  chancesOf: (test: FailingTest) => Map<number, number>,
): FailingTest[][] {
  const groups: { first: Map<number, number>; members: FailingTest[] }[] = [];
  for (const each of failing) {
    const chances = chancesOf(each);
    const supports = groups.map(({ first }) => supportForOne(first, chances));
    const group = groups[supports.indexOf(Math.max(1 / ODDS_OF_ONE, ...supports))];
    if (group === undefined) groups.push({ first: chances, members: [each] });
    else group.members.push(each);
  }
  return groups.map(({ members }) => members);
}

/** Makes one group of `some`, in the place of the first. */
function join(groups: FailingTest[][], some: FailingTest[][]): FailingTest[][] {
  if (some.length < 2) return groups;
  const joined = new Set(some);
  return groups.flatMap((group) => (group === some[0] ? [some.flat()] : joined.has(group) ? [] : [group]));
}

/** A statement is a common cause only if at least this share of the tests that run it fail. */
const LEAST_FAILING = 0.9;
/** And only if it is less likely than this that so many failing tests run it by chance. */
const MOST_CHANCE = 1e-4;

/** What all tests of a group ran. Where a test has a slice, what is not in that had no part in its failure. */
function commonTo(group: FailingTest[]): number[] {
  const counts = new Map<number, number>();
  for (const { row, slice } of group)
    for (const index of row.covered())
      if (!slice?.held.size || slice.held.has(index) || slice.relevant.has(index))
        counts.set(index, (counts.get(index) ?? 0) + 1);
  return [...counts.keys()].filter((index) => counts.get(index) === group.length);
}

/**
 * Taken by itself, a test points as much at the code that only it runs as at a fault that it shares with many. So groups
 * have one fault if they all run a statement that the passing tests all but never do.
 */
export function joinedByCoverage(groups: FailingTest[][], evidence: Evidence): FailingTest[][] {
  const passing = evidence.rows.length - evidence.failing.length;
  const runs = groups.length < 2 ? [] : groups.flatMap((group) => commonTo(group).map((index) => ({ index, group })));
  const causes = [...groupBy(runs, ({ index }) => index)].flatMap(([index, own]) => {
    const sharing = own.map(({ group }) => group);
    const [ef, { ep }] = [sharing.flat().length, evidence.spectrum.get(index)!];
    // The first test is what singles the statement out, so only the others count as coincidences.
    const chance = ((ep + 1) / (passing + 2)) ** (ef - 1);
    const explainsAll = sharing.length === groups.length && ep === 0 && passing > 0;
    const isCause = explainsAll || (ef / (ef + ep) >= LEAST_FAILING && chance < MOST_CHANCE);
    return sharing.length > 1 && isCause ? { sharing, ef } : [];
  });
  // The statement that explains most comes first, and a group is explained once.
  return causes
    .sort((a, b) => b.ef - a.ef)
    .reduce((sofar, { sharing }) => {
      const left = new Set(sofar);
      return join(
        sofar,
        sharing.filter((group) => left.has(group)),
      );
    }, groups);
}

/** Tests that one mutant fixes, while it breaks none, have one fault after all. */
export function joinedByMutants(groups: FailingTest[][], { tried }: Evidence): FailingTest[][] {
  const clean = [...tried.values()].flatMap(({ trials }) => trials.filter(isClean));
  return clean.reduce((sofar, { effects }) => {
    const fixed = sofar.filter((group) => group.some(({ test }) => effects.get(test) === 'fixed'));
    return join(sofar, fixed);
  }, groups);
}

/** Tests that need the same change undone have one fault, and those that need different ones do not. */
export function regroupedByCulprits(groups: FailingTest[][], { changes }: Evidence): FailingTest[][] {
  const blamed = groups.flat().filter(({ test }) => changes?.culprits.has(test));
  const culpritsOf = ({ test }: FailingTest): number[] =>
    [...changes!.culprits.get(test)!].flatMap(([index, { role }]) =>
      role === 'inside' || role === 'gap' ? index : [],
    );
  const byCulprits = [...groupBy(blamed, (each) => culpritsOf(each).join()).values()];
  const joined = [...new Set(byCulprits.flatMap(([first]) => culpritsOf(first)))].reduce(
    (sofar, index) =>
      join(
        sofar,
        sofar.filter((group) => group.some((each) => culpritsOf(each).includes(index))),
      ),
    byCulprits,
  );
  const others = groups.map((group) => group.filter(({ test }) => !changes?.culprits.has(test)));
  return blamed.length === 0 ? groups : [...joined, ...others.filter(({ length }) => length > 0)];
}
