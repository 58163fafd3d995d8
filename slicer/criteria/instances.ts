// The evaluations of predicates, numbered as a re-run counts them.
import type { StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { isPredicate } from '../../trace/sites.ts';
import type { CountingRegion } from '../../trace/steering.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import { describeOutcome } from '../explain/describe.ts';
import type { FindingOf } from './criterion.ts';

export interface Instance {
  stream: Stream;
  step: StepId;
  located: Located;
  /** From 1, among those of its site and its region. */
  number: number;
  countedIn: CountingRegion;
}

/** `?.`, defaults and the rounds of `for-of` and `for-in` govern code too, but are not flipped. Nor is a compiler's own code. */
export const canBeFlipped = ({ site }: Located): boolean =>
  site.kind === 'predicate' && !site.isMadeUp && !isPredicate(site, '?.', 'default', 'for-of', 'for-in');

/** Tells the region of each step of a stream, if it counts for the test. Ask in the order of the run. */
function regionsAlong(
  stream: Stream,
  test: Test | undefined,
  hasThreads: boolean,
): (step: StepId) => CountingRegion | undefined {
  const [process] = stream.notesOf('process');
  const key = test?.stream === process?.id && test?.key ? test.key : undefined;
  const inside: CountingRegion = { region: 'test', test: key };
  const outside: CountingRegion = {
    region: 'outside',
    test: key,
    thread: key === undefined && hasThreads ? process?.thread : undefined,
  };
  const scopes = stream.notesOf('open');
  // Of several attempts at a test, the last counts.
  const own = scopes.findLast((scope) => scope.key === key);
  const regions = new Map(
    scopes.map((scope) => {
      const isAround =
        key === undefined
          ? test === undefined || scope.kind === 'suite'
          : scope.key !== key && key.startsWith(scope.key);
      return [scope.scope, scope === own ? inside : isAround ? outside : undefined];
    }),
  );
  const spans = stream.notesOf('span');
  let at = 0;
  return (step) => {
    while (at < spans.length && spans[at].to <= step) at++;
    return spans[at]?.from <= step ? regions.get(spans[at].scope) : outside;
  };
}

/** The streams of a test: its own, and those of the processes that it has started. */
export function streamsOf(recording: Recording, test: Test | undefined): Stream[] {
  return recording.streams.filter((stream) => {
    const [process] = stream.notesOf('process');
    if (test === undefined || process.id === test.stream) return true;
    if (test.key === '') return test.file === undefined && process.job === test.job;
    const scopes = recording.streamNamed(test.stream)?.notesOf('open') ?? [];
    const { stream: parent, scope, late } = process.inside ?? {};
    return parent === test.stream && !late && scopes.some((each) => each.scope === scope && each.key === test.key);
  });
}

/** Visits the steps of the program's own that a test has taken, or that were taken for it. */
export function forEachStepOf(
  recording: Recording,
  test: Test | undefined,
  visit: (instance: Instance) => void,
  kind?: 'predicate',
): void {
  const streams = streamsOf(recording, test);
  const { sites } = recording.trace;
  for (const stream of streams) {
    const regionOf = regionsAlong(stream, test, streams.length > 1);
    const counts = { test: new Uint32Array(sites.length), outside: new Uint32Array(sites.length) };
    stream.forEachStep((step, id) => {
      const located = sites[id];
      const countedIn = located && (kind === undefined || located.site.kind === kind) ? regionOf(step) : undefined;
      if (countedIn !== undefined)
        visit({ stream, step, located: located!, number: ++counts[countedIn.region][id], countedIn });
    });
  }
}

/** In the order of the run, stream by stream. */
export function instancesOf(
  recording: Recording,
  test: Test | undefined,
  isWanted: (located: Located) => boolean,
): Instance[] {
  const found: Instance[] = [];
  forEachStepOf(recording, test, (instance) => void (isWanted(instance.located) && found.push(instance)), 'predicate');
  return found;
}

/** `count` is how many instances its region has. */
export function findingOf(
  { stream, step, located, number }: Instance,
  count: number,
  test?: Test,
): FindingOf<'predicate'> {
  const { site, file } = located;
  return {
    ...{
      file,
      line: site.lines[0],
      expression: file.quote(site.span),
      stream,
      test: test?.key ? test.name : undefined,
    },
    ...{ occurrence: number, occurrences: count, steps: [step], roots: [step], warnings: [] },
    kind: 'predicate',
    values: [stream.values.valueOf(step)],
    outcome: describeOutcome(located, stream, step),
  };
}

export const countLike = (all: Instance[], { stream, located, countedIn }: Instance): number =>
  all.findLast(
    (each) => each.located === located && each.stream === stream && each.countedIn.region === countedIn.region,
  )!.number;
