// A checksum catches accidents, but anyone can make a file that passes it. What the slicer relies on is checked here.
import { FIRST_SITE, FIRST_STEP, STREAM_PARTS, Synthetic, Tag, VALUE_WORDS, type Source } from './format.ts';
import type { Stream, Trace } from './trace.ts';

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === 'string';
const whole: Check = (value) => Number.isSafeInteger(value);
const count: Check = (value) => whole(value) && (value as number) >= 0;
const below =
  (limit: number): Check =>
  (value) =>
    count(value) && (value as number) < limit;
const maybe =
  (check: Check): Check =>
  (value) =>
    value === undefined || value === null || check(value);
const listOf =
  (check: Check, least = 0): Check =>
  (value) =>
    Array.isArray(value) && value.length >= least && value.every(check);
function shaped(fields: Record<string, Check>): Check {
  const entries = Object.entries(fields);
  return (value) =>
    typeof value === 'object' && value !== null && entries.every(([name, check]) => check(value[name as never]));
}

/** A header has 27 bits for its site. */
const MOST_SITES = 2 ** 27;
const DEEPEST_FIELD = 256;
const KINDS =
  /^(write|parameter|element|read|value|argument|call|return|yield|throw|catch|predicate|jump|function|class)$/;

function isSource(source: unknown): boolean {
  const outline = { path: text, text, firstSite: below(MOST_SITES), sites: Array.isArray, guards: Array.isArray };
  if (!shaped(outline)(source)) return false;
  const { sites, guards, firstSite } = source as Source;
  const span = listOf(below((source as Source).text.length + 2), 2);
  const site = shaped({
    ...{ kind: (kind) => text(kind) && KINDS.test(kind as string), span, statement: span, lines: listOf(count, 1) },
    ...{ inputs: listOf(listOf(span)), address: maybe(count), target: maybe(span), operand: maybe(span) },
    ...{ name: maybe(text), owner: maybe(below(sites.length)), guard: below(guards.length) },
  });
  return firstSite >= FIRST_SITE && sites.every(site) && guards.every(listOf(below(sites.length)));
}

export const isIndex = shaped({
  ending: shaped({ exitCode: maybe(whole), signal: maybe(text) }),
  sources: listOf(isSource),
  streams: listOf(
    shaped(Object.fromEntries(STREAM_PARTS.map((part) => [part, shaped({ bytes: count, crc32: count })]))),
  ),
});

/** Tells the origins of a stream from other numbers; nothing if its steps make no sense. */
function originsOf({ sites }: Trace, stream: Stream): Check | undefined {
  const { words } = stream;
  const starts = new Uint8Array((words.length >> 3) + 1);
  starts[0] = (1 << FIRST_STEP) - 1;
  const isStep = (id: number): boolean => (starts[id >> 3] & (1 << (id & 7))) !== 0;
  let step = FIRST_STEP;
  for (let end = stream.endOf(step); end <= words.length; step = end, end = stream.endOf(step)) {
    const [id, first] = [stream.siteOf(step), stream.firstInput(step)];
    const isKnown =
      id >= FIRST_SITE ? sites[id]?.site.inputs.length === end - first : id !== 0 && id <= Synthetic.Expired;
    if (!isKnown || end < first || !isStep(Math.abs(stream.controlOf(step)))) return undefined;
    for (let at = first; at < end; at++) if (!isStep(Math.abs(words.at(at)))) return undefined;
    starts[step >> 3] |= 1 << (step & 7);
  }
  // A process that was killed may have mentioned steps that it had yet to write.
  return (origin) => whole(origin) && (Math.abs(origin as number) >= step || isStep(Math.abs(origin as number)));
}

function hasSoundValues({ values: { words } }: Stream, origin: Check): boolean {
  for (let at = 0; at + VALUE_WORDS <= words.length; at += VALUE_WORDS) {
    const tag = words[at + 1];
    if (tag < 0 || (tag > Tag.Absent && tag < Tag.Describe) || tag > Tag.Clobber) return false;
    if ((tag === Tag.Entry || tag === Tag.Clobber) && !origin(words[at + 2])) return false;
  }
  return true;
}

function hasSoundNotes({ notes }: Stream, origin: Check): boolean {
  const blame = shaped({
    ...{ step: origin, actual: origin, expected: maybe(origin) },
    ...{ keys: maybe(listOf(text)), during: maybe(listOf(origin, 2)) },
  });
  const scopes = new Set<unknown>([0]);
  const scope: Check = (id) => scopes.has(id);
  const fresh: Check = (id) => count(id) && !scopes.has(id) && scopes.add(id) !== undefined;
  const request = { number: count, name: text };
  const branchAt =
    (depth: number): Check =>
    (value) =>
      depth < DEEPEST_FIELD && shaped({ origin, branches: listOf(branchAt(depth + 1)) })(value);
  const checks = new Map([
    ['window', shaped({ expired: origin })],
    ['request', shaped({ ...request, from: origin, to: origin })],
    [
      'output',
      shaped({
        ...{ text, step: (step) => count(step) && origin(step), origin, subject: maybe(origin) },
        ...{ fields: maybe(listOf(branchAt(0))), request: maybe(shaped(request)) },
      }),
    ],
    ['start', shaped({ time: Number.isFinite })],
    ['values-end', shaped({ step: origin })],
    ['uncaught', shaped({ step: origin, error: text, at: maybe(listOf(count, 2)) })],
    ['process', shaped({ id: text, job: count, file: maybe(text), thread: maybe(text) })],
    ['open', shaped({ parent: scope, scope: fresh, key: text, name: text, file: maybe(text) })],
    ['close', shaped({ scope, verdict: maybe(text) })],
    ['span', shaped({ scope, from: origin, to: origin })],
    ['failure', shaped({ scope, message: text, stack: text, blame: maybe(blame) })],
  ]);
  return notes.every((note) => shaped({ type: text })(note) && (checks.get(note.type)?.(note) ?? true));
}

/** The first part that makes no sense, if any. */
export function unsoundPartOf(trace: Trace): string | undefined {
  for (const stream of trace.streams) {
    const origin = originsOf(trace, stream);
    if (origin === undefined) return 'steps';
    if (!hasSoundValues(stream, origin)) return 'values';
    if (!hasSoundNotes(stream, origin)) return 'notes';
  }
  return undefined;
}
