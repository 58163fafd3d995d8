// A write that never came, because the run ended while the work that holds it was still waiting. A failing test often
// ends its process that way.
import { groupBy } from '../../../support/maps.ts';
import { decides } from '../../../trace/facts.ts';
import type { StepId } from '../../../trace/format.ts';
import { framesOf } from '../../../trace/frames.ts';
import { DEFERS } from '../../../trace/frames/calls.ts';
import { contains } from '../../../trace/spans.ts';
import type { Located } from '../../../trace/trace.ts';
import type { Value } from '../../../trace/value-reader.ts';
import { keyOf, mutatorOf, type Read } from './accesses.ts';
import { asRun, isAsync, textOf } from './steps.ts';
import type { Omission, Surroundings } from './surroundings.ts';
import { describeRead, isSameTest, startOfOtherWork } from './work.ts';

/** How far before a function its call's bracket is looked for. */
const INDENT = 80;
const PATH = /^[\w$]+(?:\.[\w$#]+)*$/;

/** A function that is yet to run, or to go on. */
interface Waiting {
  /** Its sites that have yet to run. */
  rest: Located[];
  /** A step whose code can name the variables that it shares with others. */
  step: StepId;
  /** The call that has scheduled it. One that has stopped at an `await` has none. */
  scheduler?: StepId;
}

/** The call that a function is written in as the first argument. Its site follows those of all its arguments. */
function callTaking({ recording }: Surroundings, definition: Located): Located | undefined {
  const { id, site, file } = definition;
  if (!/\(\s*$/.test(textOf(definition, [Math.max(site.span[0] - INDENT, 0), site.span[0]]))) return undefined;
  const index = file.source.sites.findIndex(
    (each, i) => file.source.firstSite + i > id && each.kind === 'call' && contains(each.span, site.span),
  );
  return index < 0 ? undefined : asRun(recording.trace.sites[file.source.firstSite + index]!);
}

const isAwait = (located: Located): boolean =>
  located.site.kind === 'value' && textOf(located, located.site.span).startsWith('await');

/** `own` are the sites of a function. Only its latest run is looked at. */
function waitingOf(around: Surroundings, definition: Located, own: Located[]): Waiting | undefined {
  const { last } = around.recording.counts.get(around.stream)!;
  const latest = own.reduce((most, { id }) => Math.max(most, last[id]), 0);
  const call = callTaking(around, definition);
  if (call && last[call.id] > latest) {
    const target = textOf(call, call.site.target);
    const isScheduled = DEFERS.test(target) && !target.endsWith('catch');
    return isScheduled ? { rest: own, step: last[call.id], scheduler: last[call.id] } : undefined;
  }
  const stop = around.at(latest);
  if (stop === undefined || !isAsync(definition) || /^(?:return|throw|jump)$/.test(stop.site.kind)) return undefined;
  // Sites are numbered in the order that they are evaluated, and an `await` has its step only when it is over.
  const next = own.findIndex((each) => each.id > stop.id && isAwait(each));
  if (next < 0) return undefined;
  const calls = framesOf(around.recording).callsIn(around.stream);
  return calls.hasEnded(calls.frameOf(latest)) ? undefined : { rest: own.slice(next), step: latest };
}

/** What a path such as `this.items` holds at `now`, for the code at a step. */
function valueOfPath(around: Surroundings, step: StepId, [first, ...keys]: string[], now: StepId): Value | undefined {
  const { stream } = around;
  const frames = framesOf(around.recording);
  const call = first === 'this' ? frames.callOf({ stream, step })?.step : undefined;
  const isConstructor = call !== undefined && /^new\b/.test(textOf(around.at(call)!, around.at(call)!.site.span));
  let value = call
    ? around.valueOf(isConstructor ? call : around.receiverOf(call))
    : frames.variablesAt({ stream, step }, now).find(({ name }) => name === first)?.value;
  for (const key of keys) {
    const held = value && stream.values.asOf(value, now);
    value =
      held?.type === 'object'
        ? stream.values.stateOf(held).entries.find((each) => keyOf(each.key) === key)?.value
        : undefined;
  }
  return value;
}

/** Whether a site that has not run would write what was read. */
function wouldWrite(around: Surroundings, { step }: Waiting, writer: Located, read: Read): boolean {
  const { place, namedAt } = read;
  const path = textOf(writer, writer.site.target).split('.');
  const last = path.pop()!;
  if ('name' in place) {
    if (path.length > 0 || last !== place.name) return false;
    return framesOf(around.recording).sharesVariable({ stream: around.stream, step: namedAt! }, step, writer.id);
  }
  if (path.length === 0 || (writer.site.kind === 'write' && last !== (place.key ?? last))) return false;
  const object = valueOfPath(around, step, path, read.step);
  return object?.type === 'object' && object.id === place.object;
}

export function pendingWrites(around: Surroundings, reads: Read[]): Omission[] {
  const { recording, stream } = around;
  const { last } = recording.counts.get(stream)!;
  const sites = recording.trace.sites.flatMap((each) => (each ? asRun(each) : []));
  const cancelled = sites.reduce(
    (most, each) => (each.site.kind === 'call' && decides(each) ? Math.max(most, last[each.id]) : most),
    0,
  );
  const isWriter = (each: Located): boolean =>
    (each.site.kind === 'write' || mutatorOf(each) !== undefined) && PATH.test(textOf(each, each.site.target));
  return [...groupBy(sites, (each) => around.ownerOf(each))].flatMap(([definition, own]) => {
    const waiting = definition && own.some(isWriter) ? waitingOf(around, definition, own) : undefined;
    if (waiting === undefined || cancelled > (waiting.scheduler ?? Infinity)) return [];
    const later = reads.filter(({ step }) => waiting.step < step);
    return waiting.rest.filter(isWriter).flatMap((writer): Omission[] => {
      const read = later.find((each) => wouldWrite(around, waiting, writer, each));
      if (read === undefined || !isSameTest(around, waiting.step, read.step)) return [];
      const start = waiting.scheduler ?? startOfOtherWork(around, read.step, waiting.step);
      if (start === 0) return [];
      const located = around.shown(writer);
      const detail = `never ran: ${describeRead(around, read, located)} while the work started at ${around.placeOf(start, located)} was unfinished`;
      return [{ kind: 'late-write', located, step: waiting.step, detail }];
    });
  });
}
