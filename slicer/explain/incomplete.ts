// Where a slice stops at something that is not traced, so that causes may be missing.
import { Boundary, type StepId } from '../../trace/format.ts';
import { startsIteration } from '../../trace/sites.ts';
import type { Located, Stream, Trace } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { Incomplete } from '../result.ts';
import { asWritten, boundaryAt } from './lines.ts';

export const REASONS: Record<Exclude<Boundary, typeof Boundary.None>, string> = {
  [Boundary.Untraced]: 'code that is not traced',
  [Boundary.File]: 'the file system',
  [Boundary.Network]: 'the network',
  [Boundary.Process]: 'another process',
  [Boundary.Thread]: 'another thread',
  [Boundary.Events]: 'a stream or an event',
  [Boundary.Spy]: 'a spy or a mock',
  [Boundary.Module]: 'a file that is not traced',
  [Boundary.Caller]: 'a caller that is not traced',
  [Boundary.Store]: 'a store, matched by value',
};

const VAGUE = REASONS[Boundary.Untraced];

/** A runner gives such a test the rows of its table and nothing else, and the slice holds the table. */
const DECLARES_TESTS = /^(?:describe|it|suite|test)(?:\.\w+)*\.(?:each|for|runIf|skipIf)\b/;

const NAME_WIDTH = 40;
/** A long chain of joins must not take quadratic time. The first few of its sources are enough to warn of. */
const MOST_SOURCES = 16;

function reasonOf(stream: Stream, step: StepId): string | undefined {
  const boundary = boundaryAt(stream, step);
  return boundary === Boundary.None ? undefined : (REASONS[boundary as keyof typeof REASONS] ?? VAGUE);
}

/** A place in the slice, with the latest step at which the slice stops there. */
interface Stop {
  step: StepId;
  place: Incomplete;
}

/** It is named by its callee, or by what it takes through `input`. */
function placeOf(located: Located, reason: string, input?: number): Incomplete {
  const { site, file } = asWritten(located);
  const [start, end] = (input === undefined ? undefined : site.inputs[input]?.at(-1)) ?? site.target ?? site.span;
  // Of a long chain of calls, the last method says most.
  const method = end - start > NAME_WIDTH ? /\.[\w$]+$/.exec(file.source.text.slice(end - NAME_WIDTH, end)) : null;
  const name = method ? `…${method[0]}` : file.quote([start, end], NAME_WIDTH);
  return { file: located.file.path, line: located.site.lines[0], reason, name };
}

function stopsAtCalls({ sites }: Trace, stream: Stream, guesses: StepId[]): Stop[] {
  const latest = new Map<string, StepId>();
  for (const step of guesses) latest.set(`${stream.siteOf(stream.ownStep(step))} ${reasonOf(stream, step)}`, step);
  return [...latest.values()].flatMap((step) => {
    const located = sites[stream.siteOf(stream.ownStep(step))];
    if (located === undefined || located.site.isMadeUp) return [];
    // An iteration has no callee, but its input is what it goes through.
    const input = startsIteration(located.site) ? 0 : undefined;
    return { step, place: placeOf(located, reasonOf(stream, step)!, input) };
  });
}

/** A value that no call has brought in, such as an import, is reported where the slice first uses it. */
function stopsAtUses({ sites }: Trace, closure: Closure, guesses: StepId[], findings: Finding[]): Stop[] {
  const { stream } = closure;
  const stops = new Map<string, Stop>();
  const unused = new Set(guesses);
  /** For each of those values, and each synthetic step that passes some on, the steps that brought them in. */
  const sources = new Map(guesses.map((step) => [step, [step]]));
  closure.forEachStep((step) => {
    if (unused.size === 0) return;
    closure.forEachDependence(step, (from, _, input) => {
      const located = sites[stream.siteOf(step)];
      const brought = sources.get(from)?.filter((source) => unused.has(source)) ?? [];
      if (brought.length === 0) return;
      if (located === undefined || located.site.isMadeUp)
        return void sources.set(step, [...new Set([...(sources.get(step) ?? []), ...brought])].slice(0, MOST_SOURCES));
      for (const source of brought) {
        const reason = reasonOf(stream, source)!;
        unused.delete(source);
        stops.set(`${located.id} ${reason}`, {
          step,
          place: placeOf(located, reason, input),
        });
      }
    });
  });
  const own = findings.filter((finding) => finding.stream === stream);
  const atCriteria = own.flatMap(({ file, line, expression: name, roots }) =>
    roots
      .flatMap((root) => sources.get(Math.abs(root))?.filter((source) => unused.has(source)) ?? [])
      .map((source) => ({ step: Infinity, place: { file: file.path, line, reason: reasonOf(stream, source)!, name } })),
  );
  // Such a value may be sent to another stream as it is, even by code that is not traced.
  const [asked] = findings;
  const atSends = [...closure.sent].flatMap((step) => {
    const located = sites[stream.siteOf(stream.ownStep(step))];
    const brought = sources.get(step)?.filter((source) => unused.has(source)) ?? [];
    if (located) return brought.map((source) => ({ step, place: placeOf(located, reasonOf(stream, source)!) }));
    const isNear = stream.notesOf('start').at(0)?.pid === asked.stream.notesOf('start').at(0)?.pid;
    const reason = REASONS[isNear ? Boundary.Thread : Boundary.Process];
    const place = { file: asked.file.path, line: asked.line, reason, name: asked.expression };
    return brought.length > 0 ? { step, place } : [];
  });
  return [...stops.values(), ...atCriteria, ...atSends];
}

function stopsOf(trace: Trace, closure: Closure, guesses: StepId[], findings: Finding[]): Stop[] {
  const { stream } = closure;
  const [called, uncalled]: StepId[][] = [[], []];
  for (const step of guesses)
    if (reasonOf(stream, step) !== undefined) (stream.controlOf(step) === 0 ? uncalled : called).push(step);
  const uses = uncalled.length > 0 ? stopsAtUses(trace, closure, uncalled, findings) : [];
  return [...stopsAtCalls(trace, stream, called), ...uses].sort((a, b) => b.step - a.step);
}

/** One entry for each line, the nearest to the criterion first. `guesses` are the Approximate steps of each closure. */
export function incompleteIn(trace: Trace, guesses: Map<Closure, StepId[]>, findings: Finding[]): Incomplete[] {
  const byLine = new Map<string, Incomplete>();
  for (const { place } of [...guesses].flatMap(([closure, steps]) => stopsOf(trace, closure, steps, findings))) {
    const key = `${place.line}:${place.file}`;
    const isVague = (byLine.get(key)?.reason ?? VAGUE) === VAGUE;
    const isMatch = place.reason === REASONS[Boundary.Store];
    const isBetter = !byLine.has(key) || isMatch || (isVague && place.reason !== VAGUE);
    if (isBetter && !DECLARES_TESTS.test(place.name)) byLine.set(key, place);
  }
  return [...byLine.values()];
}
