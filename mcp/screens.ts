// One screen of each answer, as text and as data. The whole JSON of a real project would fill an agent's context.
import path from 'node:path';
import { z } from 'zod';
import type { Differences, Location, Slice, Switching, Values } from '../index.ts';
import { attempt } from '../runners/cache-folder.ts';
import { LineIndex } from '../support/line-index.ts';
import type { AnyProblem } from '../support/problem.ts';
import { readSource } from '../support/source-files.ts';
import { clip } from '../support/wording.ts';
import { arrange, FIRST as FIRST_DIFFERENCES } from '../viz/differences.ts';
import { TOP } from '../viz/ranking.ts';
import { SCREEN_ROWS } from '../viz/slice.ts';
import { ROWS } from '../viz/values.ts';
import { inArguments } from './wording.ts';

export interface Screen {
  text: string;
  data: Record<string, unknown>;
  warnings: AnyProblem[];
}

/** The warnings are told apart from the text. */
const LAYOUT = { width: 140, diverged: false };
const MOST_LISTED = 5;
const MOST_OCCURRENCES = 10;
const TEXT_WIDTH = 300;

const list = (meaning: string): z.ZodType => z.array(z.looseObject({})).describe(meaning);
const total = (meaning: string): z.ZodType => z.int().describe(meaning);

const shapeOf = (fields: z.ZodRawShape): z.ZodObject =>
  z.looseObject({
    ...fields,
    warnings: list('Problems that bear on the answer, each with a code, a message and maybe help.'),
    notes: z.array(z.string()).describe('Which run the answer is from.'),
  });

export const RANKING = shapeOf({
  outcome: z.string().describe('`ranked`, or why there is no suspect.'),
  tests: z.looseObject({}).describe('How many passed, failed and were skipped.'),
  failures: list('The first failing tests.'),
  suspects: list('The likeliest first, each with its file, line, code, chance as `score`, reasons and values.'),
  fixes: list('Diffs with which these failing tests pass, and no passing test fails. That does not make them right.'),
});

export async function ofRanking(location: Location, cwd: string, top?: number): Promise<Screen> {
  const { outcome, tests, failures, rankings, fixes, culprits, reruns, warnings } = location;
  const codeAt = (file: string, line: number): string | undefined =>
    attempt(() => clip(new LineIndex(readSource(path.resolve(cwd, file))).textOf(line).trim(), TEXT_WIDTH));
  const suspects = rankings.combined.slice(0, top ?? TOP).map((suspect, i) => {
    const { rank, file, cited, score, group, reasons, values } = suspect;
    const line = cited?.line ?? suspect.line;
    const brief = { rank, file, line, function: suspect.function, code: codeAt(file, line), group };
    return { ...brief, score: Number(score.toPrecision(2)), ...((top !== undefined || i < 3) && { reasons, values }) };
  });
  return {
    text: await location.render('text', { ...LAYOUT, top }),
    data: {
      ...{ outcome, tests, suspects, reruns, fixes: fixes.slice(0, 2), culprits: culprits?.slice(0, MOST_LISTED) },
      failures: failures.slice(0, MOST_LISTED).map((each) => ({ ...each, message: clip(each.message, TEXT_WIDTH) })),
    },
    warnings,
  };
}

export const STORY = shapeOf({
  criteria: list('What is explained, with its value. The story is about the first.'),
  story: list('From the wrong value back, each with its `entry` number, file, line, code, and values as `detail`.'),
  lines: list('The lines of the slice. Missing if there are many, unless `lines` was set.').optional(),
  lineCount: total('How many lines the slice has.'),
  incomplete: list('Where the slice stops at code that was not traced, so that causes may be missing.'),
});

export async function ofSlice(slice: Slice, wantsLines = false): Promise<Screen> {
  const { criteria, story = [], told = 0, lines, incomplete, approximate, warnings } = slice;
  const text = criteria.length === 0 ? '' : await slice.render('text', { ...LAYOUT, lines: wantsLines, story: true });
  const rows = text.split('\n');
  // A slice with no story, such as a forward one, is listed whole.
  const isCut = !wantsLines && story.length === 0 && rows.length > 2 * SCREEN_ROWS;
  return {
    text: isCut
      ? [...rows.slice(0, 2 * SCREEN_ROWS), '', 'The listing is cut. `lines: true` gives all.'].join('\n')
      : text,
    data: {
      criteria: [...criteria.slice(told, told + 1), ...criteria.toSpliced(told, 1)].slice(0, MOST_LISTED),
      story: story.map((entry, i) => ({ entry: i + 1, ...entry })),
      lines: wantsLines || lines.length <= SCREEN_ROWS ? lines : undefined,
      lineCount: lines.length,
      incomplete: incomplete.slice(0, MOST_LISTED),
      approximate: approximate.slice(0, MOST_LISTED),
    },
    warnings,
  };
}

export const TABLE = shapeOf({
  occurrences: total('How often the line ran.'),
  distinct: total('How many different values there were.'),
  values: list('The first rows, each with its value, its count, and the tests that saw it.'),
});

export async function ofValues(answer: Values, top = ROWS): Promise<Screen> {
  const { criterion, occurrences, matched, distinct, warnings } = answer;
  const values = answer.values.slice(0, top).map((row) => ({
    ...row,
    occurrences: row.occurrences.slice(0, MOST_OCCURRENCES),
    tests: row.tests.slice(0, 2),
    command: inArguments(row.command),
  }));
  const text = await answer.render('text', { ...LAYOUT, top });
  return { text, data: { criterion, occurrences, matched, distinct, values }, warnings };
}

export const COMPARISON = shapeOf({
  differences: list('The branches and values that differ, the nearest to the wrong value first.'),
  differenceCount: total('How many there are in all.'),
});

export async function ofDifferences(answer: Differences, top = FIRST_DIFFERENCES): Promise<Screen> {
  const { bad, good, differences: all, warnings } = answer;
  const leading = arrange(answer).leading.map((index) => all[index]);
  const differences = leading.filter((each) => leading.filter(({ kind }) => kind === each.kind).indexOf(each) < top);
  const text = bad === undefined ? '' : await answer.render('text', { ...LAYOUT, top });
  return { text, data: { bad, good, differences, differenceCount: all.length }, warnings };
}

export const FLIPS = shapeOf({
  critical: list('The evaluations whose flip makes a test pass, each with the `force` that repeats it.'),
  searches: list('For each failure, how many flips were tried and why the search ended.'),
  forced: z.looseObject({}).optional().describe('With `force`: what it changed, and the verdicts before and after.'),
});

export async function ofSwitching(answer: Switching): Promise<Screen> {
  const { tried, complete, forced, warnings } = answer;
  const critical = answer.critical
    .slice(0, MOST_LISTED)
    .map((each) => ({ ...each, slice: undefined, parting: undefined }));
  const searches = answer.searches
    .slice(0, MOST_LISTED)
    .map((each) => ({ ...each, message: clip(each.message, TEXT_WIDTH) }));
  const isChanged = ({ before, after }: { before: string; after: string }): number => Number(before !== after);
  const results = forced?.results
    .toSorted((a, b) => isChanged(b) - isChanged(a) || Number(a.after === 'passed') - Number(b.after === 'passed'))
    .slice(0, TOP)
    .map((each) => ({ ...each, message: each.message && clip(each.message, TEXT_WIDTH) }));
  const summary = forced && { forces: forced.forces, results, resultCount: forced.results.length };
  return {
    text: await answer.render('text', LAYOUT),
    data: { critical, searches, tried, total: answer.total, complete, forced: summary },
    warnings,
  };
}
