// Tells a later run which tests of the survey are meant.
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { withoutNumbers } from '../../trace/tests/names.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Orders } from '../protocol.ts';
import type { Survey } from './survey.ts';

const withSnapshots = new WeakMap<Survey, boolean>();

/** A helper may take them for a test, so any file counts. A wrong yes costs only time. */
export function mayTakeSnapshots(survey: Survey): boolean {
  const mentions = ({ text }: { text: string }): boolean => /Snapshot\s*\(|\bsnapshot\s*\(/.test(text);
  return getOrInsert(withSnapshots, survey, () => survey.counted.some(mentions));
}

/** Jest joins titles with a space, so there `a > b c` has the name of `a b > c`. */
const snapshotNameOf = ({ mainProcess, file, name }: Test): string =>
  `${mainProcess} ${file} ${withoutNumbers(name).replaceAll(' > ', ' ')}`;

/** Runners number the snapshots of one name as they are taken, so a test needs those of its name that come before it. */
function withEarlierNamesakes(survey: Survey, tests: Test[]): Test[] {
  if (!mayTakeSnapshots(survey)) return tests;
  const [wanted, files] = [new Set(tests), new Set(tests.map(({ file }) => file))];
  const nearby = survey.tests.filter(({ file }) => files.has(file));
  return [...groupBy(nearby, snapshotNameOf).values()].flatMap((namesakes) =>
    namesakes.slice(0, namesakes.findLastIndex((test) => wanted.has(test)) + 1),
  );
}

export function onlyThese(survey: Survey, wanted: Test[]): NonNullable<Orders['only']> {
  const tests = withEarlierNamesakes(survey, wanted);
  const files = tests.map(({ file }) => file);
  const keys = tests.map(({ key }) => key);
  return { keys, files: files.includes(undefined) ? [] : [...new Set(files as string[])] };
}

/** All the tests in the files of some. Nothing if one of those is a whole file or command. */
export function onlyFilesOf(tests: Test[], some: Test[]): Orders['only'] {
  const files = new Set(some.map(({ file }) => file));
  if (some.length === 0 || some.some(({ key }) => key === '')) return undefined;
  const keys = tests.filter(({ file, key }) => files.has(file) && key !== '').map(({ key }) => key);
  if (files.has(undefined)) return { keys, files: [] };
  const others = new Set(tests.flatMap(({ file }) => (files.has(file) ? [] : (file ?? []))));
  return { keys, files: [...files] as string[], others: [...others] };
}

/** The scopes around and beside these tests. One whose title is new takes the key of the one that had its position. */
export function knownAround(survey: Survey, tests: Test[]): NonNullable<Orders['known']> {
  const parents = tests.flatMap(({ key, lineage = [] }) => [key, ...lineage.map(({ parent }) => parent)]);
  const known = new Map(parents.map((parent): [string, Record<string, string>] => [parent, {}]));
  const files = new Set(tests.map(({ file }) => file));
  for (const { lineage = [] } of survey.tests.filter(({ file }) => files.has(file))) {
    for (const { parent, position, key } of lineage)
      if (known.has(parent)) known.get(parent)![position] = key.slice(parent.length);
  }
  return Object.fromEntries(known);
}
