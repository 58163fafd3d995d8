// Finds the tests that the user means by a name.
import { nearest } from '../../support/nearest.ts';
import { refuse } from '../../support/problem.ts';
import { isFailing, type Test } from './results.ts';

/** The second test of a name has `(2)` after it. */
export const withoutNumbers = (name: string): string => name.replace(/ \(\d+\)(?= > | \[|$)| \[[^\]]*\]$/g, '');

/** Whole names come before titles, and those before parts of a name. */
export function testsNamed(tests: Test[], name: string): Test[] {
  const ran = tests.filter(({ verdict }) => verdict !== 'skipped');
  // A name without its number or its project stands for all namesakes.
  const either = (matches: (each: string) => boolean) => (test: Test) =>
    matches(test.name) || matches(withoutNumbers(test.name));
  const ways = [
    either((each) => each === name),
    either((each) => each.replaceAll(' > ', ' ') === name || each.endsWith(` > ${name}`)),
    either((each) => each.toLowerCase().includes(name.toLowerCase())),
    // The name may come from an earlier run, with an id or a time of that run in it.
    either((each) => withoutIds(each) === withoutIds(name)),
  ];
  const found = ways.map((matches) => ran.filter(matches)).find((each) => each.length > 0);
  if (found !== undefined) return ran.filter((test) => found.some((each) => test === each || isInside(test, each)));
  const titles = ran.flatMap((test) => [test.name, test.name.split(' > ').at(-1)!]);
  const [near] = nearest(name, titles);
  const failing = ran.filter(isFailing).map((test) => `"${test.name}"`);
  const help = near
    ? `Did you mean "${near}"?`
    : failing.length > 0
      ? `Those that fail are ${failing.slice(0, 3).join(', ')}${failing.length > 3 ? ' and more' : ''}.`
      : `${ran.length === 0 ? 'No test ran' : `One that ran is "${ran[0].name}"`}.`;
  refuse('no-such-test', `No test named "${name}" ran`, help);
}

const isInside = (test: Test, outer: Test): boolean =>
  outer.key !== '' && test.mainProcess === outer.mainProcess && test.key.startsWith(outer.key);

/** What is new in every run: UUIDs, hashes, instants, and ports. */
const EVER_NEW = new RegExp(
  [
    /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
    /\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{12,}\b/,
    /\d{4}-\d\d-\d\dT[\d:.]+Z?/,
    /\d\d:\d\d:\d\d(?= GMT)/,
    /\b1\d{12}\b/,
    /(?<=(?:localhost|127\.0\.0\.1|::1\]?):)\d+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

export const withoutIds = (text: string): string => text.replace(EVER_NEW, '…');
