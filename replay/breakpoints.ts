// What makes a replay stop: a line, a write to a variable or a property, a `throw`, or a failure.
import { findFailure } from '../slicer/criteria/failures.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { findUncaught } from '../slicer/criteria/uncaught.ts';
import { describeStep } from '../slicer/explain/describe.ts';
import { groupBy } from '../support/maps.ts';
import { refuse, WhysliceError } from '../support/problem.ts';
import type { StepId } from '../trace/format.ts';
import { framesOf } from '../trace/frames.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import { forEachStepAt } from '../trace/steps-by-site.ts';
import { isFailing } from '../trace/tests/results.ts';
import type { Located, Stream } from '../trace/trace.ts';
import type { Expression } from './evaluate.ts';
import { offsetOf, type Position } from './position.ts';
import { statementsOf, Stops } from './stops.ts';
import type { Held, Viewpoint } from './values.ts';

export interface Hit {
  position: Position;
  /** What happens there, or why its condition could not be tested. */
  text?: string;
  /** Set at a failure. */
  failure?: { name: string; message: string; stack?: string };
}

export interface Breakpoint {
  /** Where it may be hit, in ascending order, as `offsetOf` gives them. */
  offsetsIn(stream: Stream): ArrayLike<number>;
  /** Nothing if it is not hit there after all. */
  hitAt(stream: Stream, offset: number): Hit | undefined;
}

const hitBefore = (stream: Stream, step: StepId): Hit => ({ position: { stream, step } });

function stepsOf(recording: Recording, stream: Stream, sites: number[]): StepId[] {
  const steps: StepId[] = [];
  forEachStepAt(recording, stream, sites, (step) => steps.push(step));
  return steps;
}

/** A place at which a breakpoint can be set. It is the start of a statement, or else a later line of one. */
export interface Location {
  located: Located;
  line: number;
  column: number;
  isStart: boolean;
}

/** In the order of the text. */
export function locationsIn(recording: Recording, path: string): Location[] {
  const statements = recording.index(statementsOf);
  const files = recording.trace.files.filter((file) => file.path === path);
  const sites = files.flatMap((file) => recording.trace.sitesOf(file)).filter(({ id }) => statements[id] !== 0);
  const at = (located: Located, offset: number, isStart: boolean): Location => {
    const { lines } = located.file;
    return { located, line: lines.lineOf(offset), column: lines.columnOf(offset), isStart };
  };
  const starts = sites.filter(({ id }) => statements[id] === id).map((each) => at(each, each.site.statement[0], true));
  const taken = new Set(starts.map(({ line }) => line));
  const others = [...groupBy(sites, ({ site, file }) => `${file.source.firstSite} ${site.lines[0]}`).values()]
    .filter(([{ site }]) => !taken.has(site.lines[0]))
    .map(([first]) => at(first, Math.max(first.site.span[0], first.file.lines.startOf(first.site.lines[0])), false));
  return [...starts, ...others].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** As in V8, one on a line with no code moves down to the next. Without a column, it is in each function of its line. */
export function lineBreakpoint(
  recording: Recording,
  locations: Location[],
  line: number,
  column?: number,
): (Breakpoint & { location: Location }) | undefined {
  const location = locations.find((each) => each.line > line || (each.line === line && each.column >= (column ?? 0)));
  if (location === undefined) return undefined;
  const near = locations.filter((each) => each.line === location.line && (!column || each.column === location.column));
  const chosen = [...groupBy(near, ({ located }) => `${located.file.source.firstSite} ${located.site.owner}`).values()];
  const sites = chosen.map(([{ located }]) => located.id);
  const offsets = new Map<Stream, ArrayLike<number>>();
  const find = (stream: Stream): ArrayLike<number> =>
    location.isStart ? Stops.of(recording, stream).startsOf(sites) : stepsOf(recording, stream, sites);
  return {
    location,
    offsetsIn: (stream) => offsets.get(stream) ?? offsets.set(stream, find(stream)).get(stream)!,
    hitAt: hitBefore,
  };
}

/** A condition that throws does not hold. One that needs what was not recorded stops the replay, as it may hold. */
export function withCondition(recording: Recording, breakpoint: Breakpoint, condition: Expression): Breakpoint {
  return {
    ...breakpoint,
    hitAt(stream, step) {
      const hit = breakpoint.hitAt(stream, step);
      try {
        return hit && condition.holdsAt({ recording, stream, step, now: step - 1 }) ? hit : undefined;
      } catch (error) {
        if (!(error instanceof WhysliceError)) return undefined;
        return { ...hit!, text: `The condition \`${condition.text}\` could not be tested. ${error.message}` };
      }
    },
  };
}

/** Hits count from the start of their thread, so a count means the same in both directions. */
export function withHitCount(breakpoint: Breakpoint, text: string): Breakpoint {
  const [, operator = '=', digits] = /^\s*(>=?|<=?|%|={1,3})?\s*(\d+)\s*$/.exec(text) ?? [];
  if (digits === undefined) refuse('usage', `\`${text}\` is no hit count`, 'Write one such as `3`, `>= 3` or `% 3`.');
  const n = Number(digits);
  const fits = (count: number): boolean =>
    ({ '>': count > n, '>=': count >= n, '<': count < n, '<=': count <= n, '%': count % n === 0 })[operator] ??
    count === n;
  const offsets = new Map<Stream, number[]>();
  const find = (stream: Stream): number[] =>
    Array.from(breakpoint.offsetsIn(stream))
      .filter((offset) => breakpoint.hitAt(stream, offset))
      .filter((_, i) => fits(i + 1));
  return {
    ...breakpoint,
    offsetsIn: (stream) => offsets.get(stream) ?? offsets.set(stream, find(stream)).get(stream)!,
  };
}

/** On the writes to one variable of one call, or to one property of one object. Nothing if no step writes it. */
export function dataBreakpoint(viewpoint: Viewpoint, { name, origin, property }: Held): Breakpoint | undefined {
  const { recording, stream } = viewpoint;
  const { trace } = recording;
  const inOwnStream = (steps: () => StepId[], hitAt: (step: StepId) => Hit | undefined): Breakpoint => {
    let known: StepId[] | undefined;
    return { offsetsIn: (each) => (each === stream ? (known ??= steps()) : []), hitAt: (_, step) => hitAt(step) };
  };
  const writing = (step: StepId, value = stream.values.valueOf(step)): Hit => ({
    ...hitBefore(stream, step),
    text:
      value?.type === 'absent'
        ? `This deletes ${name}`
        : `This sets ${name}${value ? ` to ${preview(stream.values, value)}` : ''}`,
  });

  if (property !== undefined) {
    const changes = stream.values.changesOf(property.object, property.key);
    const writes = new Map(changes.map(({ step, value }) => [stream.ownStep(step), value]));
    writes.delete(0);
    const isPrivate = property.key.type === 'string' && property.key.text !== name;
    return inOwnStream(
      () => [...writes.keys()].sort((a, b) => a - b),
      (step) =>
        isPrivate
          ? writing(step)
          : writes.get(step)
            ? writing(step, writes.get(step))
            : { ...hitBefore(stream, step), text: `This moves ${name}` },
    );
  }

  const [frames, facts] = [framesOf(recording), recording.facts.scopes()];
  const writer = origin > 0 ? trace.sites[stream.siteOf(origin)] : undefined;
  const variable = writer && facts.variables[facts.sites[writer.id]?.writes ?? -1];
  if (variable === undefined || name === 'this') return undefined;
  const calls = frames.callsIn(stream);
  // Each round of a `for` has a copy of its variables, which the user takes to be one.
  const isSame = (step: StepId): boolean =>
    step === origin ||
    frames.sharesVariable(viewpoint, step, writer!.id) ||
    (facts.scopes[variable.scope].isCopied === true && calls.frameOf(step) === calls.frameOf(origin));
  return inOwnStream(
    () => stepsOf(recording, stream, variable.writers),
    (step) => (isSame(step) ? writing(step) : undefined),
  );
}

/** On each `throw` statement, whether or not its error is caught. */
export function throwBreakpoint(recording: Recording): Breakpoint {
  const { trace } = recording;
  const sites = trace.sites.flatMap((each) => (each?.site.kind === 'throw' && !each.site.isMadeUp ? each.id : []));
  return {
    offsetsIn: (stream) => stepsOf(recording, stream, sites),
    hitAt(stream, step) {
      const text = `This ${describeStep(trace.sites[stream.siteOf(step)]!, stream, step)}`;
      return { ...hitBefore(stream, step), text, failure: { name: 'throw', message: text } };
    },
  };
}

export function positionOf({ trace }: Recording, finding: Finding): Position {
  const { stream, steps, line } = finding;
  if (finding.kind !== 'error' || finding.fault === undefined) return { stream, step: steps[0] };
  const { site, after } = finding.fault;
  return { stream, step: stream.ownStep(after), isAfter: true, fault: { located: trace.sites[site]!, line } };
}

/** On the assertion or the error that each failing test fails with, or else on the error that ends the program. */
export function failureBreakpoint(recording: Recording): Breakpoint {
  const tests = recording.tests.filter((test) => isFailing(test) && recording.isTrusted(test));
  const ofTests = tests.flatMap((test) => {
    const { message, stack } = test.failure!;
    const finding = findFailure(recording, test);
    return finding ? { finding, failure: { name: test.name, message, stack } } : [];
  });
  const uncaught = ofTests.length > 0 ? undefined : findUncaught(recording);
  const all =
    uncaught?.kind === 'error'
      ? [{ finding: uncaught, failure: { name: 'Uncaught error', message: uncaught.error } }]
      : ofTests;
  const hits = all
    .map(({ finding, failure }): Hit => ({ position: positionOf(recording, finding), text: failure.message, failure }))
    .filter(({ position }) => position.step > 0);
  const hitsIn = (stream: Stream): Hit[] => hits.filter(({ position }) => position.stream === stream);
  return {
    offsetsIn: (stream) => Int32Array.from(hitsIn(stream), ({ position }) => offsetOf(position)).sort(),
    hitAt: (stream, offset) => hitsIn(stream).find(({ position }) => offsetOf(position) === offset),
  };
}
