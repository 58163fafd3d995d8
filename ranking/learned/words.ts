// Signals from the words that code shares with the failing tests. A test's title says what it is about.
import path from 'node:path';
import type { Scores } from '../../spectrum/scores.ts';
import { coveredBy } from '../../spectrum/matrix.ts';
import type { Statement } from '../../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { ownTextOf } from './text.ts';

const WORD = /[A-Z]+(?![a-z])|[A-Za-z][a-z]+/g;
const ENDING = /(?:ies|ing|ed|es|s|e|y)$/;
const FILLERS = new Set(
  `and are assert can const does else equal expect false for from function has have into its let new not null return
  should test that the this true typeof undefined var when with`.split(/\s+/),
);
/** A word is worth naming as a reason if it weighs this much, which one in all the statements does not. */
const TELLING = 0.5;

/** By their stems. Names are split at their capitals. */
function wordsIn(text: string): Map<string, string> {
  const words = (text.match(WORD) ?? []).map((word) => word.toLowerCase());
  return new Map(
    words.filter((word) => word.length > 2 && !FILLERS.has(word)).map((word) => [word.replace(ENDING, ''), word]),
  );
}

const known = new WeakMap<Statement, string[]>();

/** Each word of the titles counts by how few of the statements have it, from 0 for all to nearly 1. */
export function byTitle(group: FailingTest[], { statements }: Evidence): Scores {
  // A test with no title has the name of its file or command.
  const titles = wordsIn(group.flatMap(({ test }) => (test.key === '' ? [] : test.name)).join(' '));
  const indexes = coveredBy(group.map(({ row }) => row));
  const shared = indexes.flatMap((index) => {
    const statement = statements.all[index];
    const stems = getOrInsert(known, statement, () => [...wordsIn(ownTextOf(statement, statements)).keys()]);
    return stems.flatMap((stem) => (titles.has(stem) ? { index, stem } : []));
  });
  const holders = groupBy(shared, ({ stem }) => stem);
  const weightOf = (stem: string): number =>
    Math.log((indexes.length + 1) / (holders.get(stem)!.length + 1)) / Math.log(indexes.length + 2);
  return new Map(
    [...groupBy(shared, ({ index }) => index)].map(([index, own]) => {
      const telling = own.flatMap(({ stem }) => (weightOf(stem) >= TELLING ? `"${titles.get(stem)}"` : [])).slice(0, 3);
      const score = Math.log1p(own.reduce((sum, { stem }) => sum + weightOf(stem), 0));
      return [
        index,
        { score, reason: telling.length > 0 ? `has ${telling.join(', ')} from the test's title` : undefined },
      ];
    }),
  );
}

/** The share of the words in its file's name that the tests' titles or the names of their files have. */
export function byFileName(group: FailingTest[], { statements }: Evidence): Scores {
  const theirs = wordsIn(group.map(({ test }) => `${test.name} ${path.basename(test.file ?? '')}`).join(' '));
  const files = groupBy(coveredBy(group.map(({ row }) => row)), (index) => statements.all[index].file.path);
  return new Map(
    [...files].flatMap(([file, indexes]) => {
      const own = [...wordsIn(path.basename(file).replace(/\..*/, '')).keys()];
      const score = own.filter((stem) => theirs.has(stem)).length / (own.length || 1);
      return indexes.map((index) => [index, { score }] as const);
    }),
  );
}
