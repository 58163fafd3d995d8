// Every value of an expression, with the tests that saw it and the command that explains it.
import type { Problem } from '../support/problem.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { isFailing, type Test } from '../trace/tests/results.ts';
import type { Stream } from '../trace/trace.ts';
import { howItEnded } from './criteria/never-ran.ts';
import { conditionErrorOf, forEachOccurrence, type Occurrence } from './criteria/occurrences.ts';
import { resolveLine } from './criteria/resolve.ts';
import { expressionOf, valueOf } from './criteria/sites.ts';
import type { LineStart } from './criteria/start.ts';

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
  first: Occurrence;
  /** The occurrence to explain, with its number within its test. */
  shown: Occurrence & { inTest: number };
}

function previewOf({ stream, hits }: Occurrence): string | null {
  const values = hits.map((hit) => valueOf(stream, hit));
  return values.includes(undefined)
    ? null
    : values.map((value) => preview(stream.values, value!, PREVIEW_WIDTH)).join(', ');
}

/** The flags that find an occurrence again. The order of processes can change between runs, so a test's name is better. */
function choiceOf(
  recording: Recording,
  { stream, number, test, inTest }: Group['shown'],
  streams: Map<Stream, number>,
): string[] {
  if (streams.size === 1) return ['--occurrence', String(number)];
  const isNamed =
    recording.savedAs === undefined &&
    !recording.isFocused &&
    test?.key &&
    testsNamed(recording.tests, test.name).length === 1;
  if (isNamed) return ['--test', test.name, '--occurrence', String(inTest)];
  return ['--process', String(recording.streams.indexOf(stream) + 1), '--occurrence', String(number)];
}

/** `commandOf` gives the command that slices from the line, with some more flags. */
export function listValues(
  recording: Recording,
  start: LineStart,
  distinct: boolean,
  commandOf: (flags: string[]) => string,
): { data: ValuesData; warnings: Problem[] } {
  const criterion = resolveLine(recording, start);
  const warnings = [...recording.warnings];

  const groups: Group[] = [];
  const byValue = new Map<string | null, { group: Group; isOnlyFailing: boolean }>();
  const inTests = new Map<Test | undefined, number>();
  let matched = 0;
  let latest: Group | undefined;
  const streams = forEachOccurrence(recording, criterion, (pass) => {
    const { test, stream, number } = pass;
    const inTest = inTests.set(test, (inTests.get(test) ?? 0) + 1).get(test)!;
    if (!pass.isMatch || !recording.isTrusted(test)) return;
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
      // Where only failing tests were traced, passing ones may have seen any value.
      onlyFailing: value !== null && recording.details.only !== 'failing' && byValue.get(value)!.isOnlyFailing,
      tests: [...tests.keys()]
        .map((test) => ({ name: test.name, failed: isFailing(test) }))
        .sort((a, b) => +b.failed - +a.failed),
      ...(streams.size > 1 && { process: recording.streams.indexOf(first.stream) + 1 }),
      command: commandOf(choiceOf(recording, shown, streams)),
    };
  });

  const error = conditionErrorOf(recording, criterion);
  if (error !== undefined)
    warnings.push({ code: 'condition-threw', message: `The condition counts as false where it threw ${error}` });
  if (byValue.has(null) || groups.length >= MOST_ROWS) {
    const help =
      start.watch !== undefined
        ? 'Narrow it with `{ where }` or `{ test }`.'
        : 'Run the program in place of `{ trace }`.';
    warnings.push({ code: 'past-value-budget', message: 'Not every value of this line is listed', help });
  }
  if (recording.trace.ending.signal !== null)
    warnings.push({ code: 'interrupted', message: `The list covers what was recorded until ${howItEnded(recording)}` });
  const { file, line } = criterion;
  const expression = expressionOf(criterion, groups.at(0)?.first.hits ?? []);
  const data: ValuesData = {
    ...{ version: 1, criterion: { file: file.path, line, expression, where: start.where } },
    ...{ occurrences: [...streams.values()].reduce((a, b) => a + b), matched, distinct: byValue.size },
    values: values.sort((a, b) => +b.onlyFailing - +a.onlyFailing),
  };
  return { data, warnings };
}
