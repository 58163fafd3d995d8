// Every value of an expression, with the tests that saw it and the command that explains it.
import { demand, type Problem } from '../analysis/problem.ts';
import type { Stream } from '../analysis/trace/trace.ts';
import { isFailing, type Test } from '../runners/tests/results.ts';
import { testsNamed } from '../runners/tests/names.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { criterionOf } from './ask.ts';
import type { Census } from './census.ts';
import { sliceCommand } from './command.ts';
import type { Criterion } from './criterion.ts';
import { conditionErrorOf, forEachOccurrence, type Pass } from './occurrences.ts';
import { howItEnded } from './never-ran.ts';
import { preview } from './preview.ts';
import { questionsOf } from './sources.ts';
import { expressionOf, valueOf } from './taps.ts';

export interface ValuesOptions extends SuiteOptions {
  /** `FILE:LINE[:EXPR]`, or its parts. */
  at: string | Criterion;
  /** Keeps the occurrences at which this JavaScript expression is truthy. */
  where?: string;
  /** One row for each value, in place of one for each run of equal ones. */
  distinct?: boolean;
  /** A saved trace to read, in place of a run. */
  trace?: string;
}

export interface ValueRow {
  /** A preview; null if it was not recorded. */
  value: string | null;
  count: number;
  /** The first thousand, each counted from 1 within its process. */
  occurrences: number[];
  /** How many of the `count` were in failing tests, and in passing ones. */
  failing: number;
  passing: number;
  /** Whether failing tests have seen this value, and nothing else has. */
  onlyFailing: boolean;
  /** Failing ones first. */
  tests: { name: string; failed: boolean }[];
  /** Where the line ran in several processes: that of its first occurrence. */
  process?: number;
  /** Explains one of its occurrences, in a failing test if there is one. */
  command: string;
}

export interface ValuesData {
  version: 1;
  criterion: { file: string; line: number; expression: string; where?: string };
  /** How often the line ran; and how often it met the condition, with how many different values. */
  occurrences: number;
  matched: number;
  distinct: number;
  values: ValueRow[];
}

const PREVIEW_WIDTH = 200;
const MOST_OCCURRENCES = 1000;
const MOST_ROWS = 100_000;

interface Group {
  value: string | null;
  count: number;
  occurrences: number[];
  tests: Map<Test, number>;
  first: Pass;
  /** The occurrence to explain, with its number within its test. */
  shown: Pass & { inTest: number };
}

function previewOf({ stream, hits }: Pass): string | null {
  const values = hits.map((hit) => valueOf(stream, hit));
  return values.includes(undefined)
    ? null
    : values.map((value) => preview(stream.values, value!, PREVIEW_WIDTH)).join(', ');
}

/** The flags that find an occurrence again. The order of processes can change between runs, so a test's name is better. */
function choiceOf(
  census: Census,
  { stream, number, test, inTest }: Group['shown'],
  streams: Map<Stream, number>,
  isSaved: boolean,
): string[] {
  if (streams.size === 1) return ['--occurrence', String(number)];
  const isNamed = !isSaved && !census.isFocused && test?.key && testsNamed(census.tests, test.name).length === 1;
  if (isNamed) return ['--test', test.name, '--occurrence', String(inTest)];
  return ['--process', String(census.streams.indexOf(stream) + 1), '--occurrence', String(number)];
}

export async function listValues(options: ValuesOptions): Promise<{ data: ValuesData; warnings: Problem[] }> {
  const { where, distinct, trace } = options;
  demand(options.at !== undefined, 'There is no expression to list', "Add `{ at: 'FILE:LINE:EXPRESSION' }`.");
  const criterion = criterionOf(options.at);
  const {
    census,
    questions: [question],
    isTrusted,
    warnings,
  } = await questionsOf(options, { criteria: [criterion], kind: 'full', where }, 0, trace);

  const groups: Group[] = [];
  const byValue = new Map<string | null, { group: Group; isOnlyFailing: boolean }>();
  const inTests = new Map<Test | undefined, number>();
  let matched = 0;
  let latest: Group | undefined;
  const streams = forEachOccurrence(census, question, (pass) => {
    const { test, stream, number } = pass;
    const inTest = inTests.set(test, (inTests.get(test) ?? 0) + 1).get(test)!;
    if (!pass.isMatch || !isTrusted(test)) return;
    matched++;
    const value = previewOf(pass);
    const known = byValue.get(value);
    const goesOn = latest?.value === value && latest.first.test === test && latest.first.stream === stream;
    let group = distinct ? known?.group : goesOn ? latest : undefined;
    if (known !== undefined) known.isOnlyFailing &&= test !== undefined && isFailing(test);
    // Past the limit, only failing tests get rows of their own.
    if (group === undefined && groups.length >= MOST_ROWS * (pass.isSuspect ? 2 : 1)) return void (latest = undefined);
    if (group === undefined)
      groups.push(
        (group = { value, count: 0, occurrences: [], tests: new Map(), first: pass, shown: { ...pass, inTest } }),
      );
    if (known === undefined) byValue.set(value, { group, isOnlyFailing: test !== undefined && isFailing(test) });
    if (group.count++ < MOST_OCCURRENCES) group.occurrences.push(number);
    if (test !== undefined) group.tests.set(test, (group.tests.get(test) ?? 0) + 1);
    if (pass.isSuspect && !group.shown.isSuspect) group.shown = { ...pass, inTest };
    latest = group;
  });

  const values = groups.map(({ value, count, occurrences, tests, first, shown }): ValueRow => {
    const within = (isIt: (test: Test) => boolean): number =>
      [...tests].reduce((sum, [test, each]) => sum + (isIt(test) ? each : 0), 0);
    return {
      ...{
        value,
        count,
        occurrences,
        failing: within(isFailing),
        passing: within(({ verdict }) => verdict === 'passed'),
      },
      onlyFailing: value !== null && byValue.get(value)!.isOnlyFailing,
      tests: [...tests.keys()]
        .map((test) => ({ name: test.name, failed: isFailing(test) }))
        .sort((a, b) => +b.failed - +a.failed),
      ...(streams.size > 1 && { process: census.streams.indexOf(first.stream) + 1 }),
      command: sliceCommand(options, criterion, choiceOf(census, shown, streams, trace !== undefined)),
    };
  });

  const error = conditionErrorOf(census, question);
  if (error !== undefined)
    warnings.push({ code: 'condition-threw', message: `The condition counts as false where it threw ${error}` });
  if (byValue.has(null) || groups.length >= MOST_ROWS) {
    const help =
      trace === undefined ? 'Narrow it with `{ where }` or `{ test }`.' : 'Run the program in place of `{ trace }`.';
    warnings.push({ code: 'past-value-budget', message: 'Not every value of this line is listed', help });
  }
  if (census.trace.ending.signal !== null)
    warnings.push({ code: 'interrupted', message: `The list covers what was recorded until ${howItEnded(census)}` });
  const { file, line } = question;
  const expression = expressionOf(question, groups.at(0)?.first.hits ?? []);
  const data: ValuesData = {
    ...{ version: 1, criterion: { file: file.path, line, expression, where } },
    ...{ occurrences: [...streams.values()].reduce((a, b) => a + b), matched, distinct: byValue.size },
    values: values.sort((a, b) => +b.onlyFailing - +a.onlyFailing),
  };
  return { data, warnings };
}
