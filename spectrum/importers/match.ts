// Finds the outcome of each test that has coverage. Two tools seldom spell a test's name alike.
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { nearest } from '../../support/nearest.ts';
import { refuse, type Problem } from '../../support/problem.ts';
import type { CoveredTest, TestResult } from './coverage.ts';

export interface Judged {
  name: string;
  covered: number[];
  outcome: TestResult;
}

/** From a file or a class down to the test. Parameters in brackets stay whole. */
function partsOf(name: string): string[] {
  const [, path, parameters] = /^([^[(]*)([^]*)$/.exec(name)!;
  const parts = path.replace(/\.py(?=::)/, '').split(/::|[./\\#]| [>›] /);
  return [...parts.slice(0, -1), parts.at(-1) + parameters];
}

/** LCOV allows only word characters, and the names of files have limits of their own. So the last drops the rest. */
const SPELLINGS = [
  (parts: string[]) => parts.join(' ').trim(),
  (parts: string[]) => parts.join('_').replace(/\W/g, '_'),
  (parts: string[]) =>
    parts
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, ''),
];

/** A test that is named by its file may have folders in front that are no part of any name. */
const withoutFolders = (name: string): string => name.replace(/^[^[(]*\//, '');

/** Finds names that are the same, or else of which one is the end of the other. */
function finder(
  entries: [string, TestResult][],
  spell: (parts: string[]) => string,
): (name: string) => [string, TestResult][] {
  const endsOf = (name: string): string[] => partsOf(name).map((_, i, parts) => spell(parts.slice(i)));
  const [wholes, ends] = [new Map<string, [string, TestResult][]>(), new Map<string, [string, TestResult][]>()];
  for (const entry of entries) {
    endsOf(entry[0]).forEach((key, i) => {
      if (key !== '') getOrInsert(i === 0 ? wholes : ends, key, () => []).push(entry);
    });
  }
  return (name) => {
    const [whole, ...own] = endsOf(name);
    const [inFolder] = endsOf(withoutFolders(name));
    return (
      wholes.get(whole) ??
      ends.get(whole) ??
      own.map((end) => wholes.get(end)).find(Boolean) ??
      ends.get(inFolder) ??
      []
    );
  };
}

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * Jest and Mocha join the titles of suites and tests with spaces, so a test's own title is only the last words of its name.
 * The longest titles choose first, so that "heavy" does not also get the outcome of "very heavy".
 */
function matchByLastWords(names: string[], matches: [string, TestResult][][], outcomes: TestResult[]): void {
  const unmatched = names.flatMap((name, i) => (matches[i].length === 0 ? { name, i, words: wordsOf(name) } : []));
  if (unmatched.length === 0) return;
  const taken = new Set(matches.flat().map(([, outcome]) => outcome));
  const endings = outcomes.flatMap((outcome) =>
    wordsOf(outcome.name).map((_, i, words) => ({ outcome, ending: words.slice(i).join(' ') })),
  );
  const byEnding = groupBy(endings, ({ ending }) => ending);
  const freeWith = (words: string[]): TestResult[] =>
    (byEnding.get(words.join(' ')) ?? []).flatMap(({ outcome }) => (taken.has(outcome) ? [] : outcome));
  for (const { name, i, words } of unmatched.sort((a, b) => b.words.length - a.words.length)) {
    const found = [words, wordsOf(withoutFolders(name))].map(freeWith).find(({ length }) => length > 0) ?? [];
    matches[i] = found.map((outcome) => [outcome.name, outcome]);
    for (const outcome of found) taken.add(outcome);
  }
}

const worstOf = (outcomes: TestResult[]): TestResult =>
  outcomes.find(({ verdict }) => verdict === 'failed') ??
  outcomes.find(({ verdict }) => verdict === 'passed') ??
  outcomes[0];

function refuseUnknown({ name, placeOf }: CoveredTest, spare: TestResult[], isAlone: boolean): never {
  const [near] = nearest(
    name,
    spare.flatMap((each) => [each.name, partsOf(each.name).at(-1)!]),
  );
  const [first] = spare;
  const example = first && `${first.place.file}:${first.place.line} has "${first.name}", which has no coverage.`;
  const help = isAlone
    ? 'This looks like the coverage of a whole suite. Take it for each test apart, as docs/other-languages.md shows.'
    : `${near ? `Did you mean "${near}"?` : (example ?? '')} Both must come from one run, and name the tests alike.`;
  refuse('bad-input', `The test "${name}" has coverage, but no outcome`, help.trim(), placeOf());
}

/** With `isComplete`, even a test that ran nothing should have coverage. */
export function match(
  tests: CoveredTest[],
  outcomes: TestResult[],
  isComplete: boolean,
): { judged: Judged[]; warnings: Problem[] } {
  const finders = [
    outcomes.map((outcome): [string, TestResult] => [outcome.name, outcome]),
    outcomes.flatMap((outcome) => outcome.groups.map((group): [string, TestResult] => [group, outcome])),
  ].flatMap((entries) => SPELLINGS.map((spell) => finder(entries, spell)));
  const matches = tests.map(({ name }) => finders.map((find) => find(name)).find(({ length }) => length > 0) ?? []);
  matchByLastWords(
    tests.map(({ name }) => name),
    matches,
    outcomes,
  );
  const used = new Set(matches.flat().map(([, outcome]) => outcome));
  const spare = outcomes.filter((outcome) => !used.has(outcome));

  const judged = tests.map((test, i): Judged => {
    if (matches[i].length === 0) refuseUnknown(test, spare, tests.length === 1 && outcomes.length > 1);
    const names = [...new Set(matches[i].map(([name]) => name))];
    const meant = names.map((name) => worstOf(matches[i].flatMap(([each, outcome]) => (each === name ? outcome : []))));
    const other = meant.findIndex(({ verdict }) => verdict !== meant[0].verdict);
    if (other >= 0) {
      const both = [0, other].map(
        (j) => `"${names[j]}", which ${meant[j].verdict === 'skipped' ? 'was skipped' : meant[j].verdict}`,
      );
      refuse(
        'bad-input',
        `The test "${test.name}" could be ${both.join(', or ')}`,
        'Give its coverage its whole name.',
        test.placeOf(),
      );
    }
    return { name: names.length === 1 ? names[0] : test.name, covered: test.covered, outcome: meant[0] };
  });

  const missed = spare.filter(({ verdict }) => verdict === 'failed' || (isComplete && verdict === 'passed'));
  const warnings =
    missed.length === 0
      ? []
      : [
          {
            code: 'no-coverage' as const,
            message: `The test "${worstOf(missed).name}"${missed.length > 1 ? ` and ${missed.length - 1} more have` : ' has'} an outcome, but no coverage`,
            place: worstOf(missed).place,
            help: 'It counts as having run nothing. A program that crashes often writes no coverage.',
          },
        ];
  return { judged: [...judged, ...spare.map((outcome) => ({ name: outcome.name, covered: [], outcome }))], warnings };
}
