// A checksum catches accidents, but anyone can make a file that passes it. What the slicer relies on is checked here.
import { below, isCount, isText, isWhole, listOf, maybe, shaped, type Check } from '../support/checks.ts';
import { FIRST_SITE, FIRST_STEP, STREAM_PARTS, Synthetic, Tag, VALUE_WORDS, type Source } from './format.ts';
import type { Stream, Trace } from './trace.ts';

/** A header has 27 bits for its site. */
const MOST_SITES = 2 ** 27;
const SYNTHETIC = new Set<number>(Object.values(Synthetic));
const DEEPEST_FIELD = 256;
const KINDS =
  /^(write|parameter|element|read|value|argument|call|return|yield|throw|catch|predicate|jump|function|class)$/;

function isSource(source: unknown): boolean {
  const outline = {
    path: isText,
    text: isText,
    firstSite: below(MOST_SITES),
    sites: Array.isArray,
    guards: Array.isArray,
  };
  if (!shaped(outline)(source)) return false;
  const { sites, guards, firstSite } = source as Source;
  const span = listOf(below((source as Source).text.length + 2), 2);
  const site = shaped({
    kind: (kind) => isText(kind) && KINDS.test(kind as string),
    span,
    statement: span,
    lines: listOf(isCount, 1),
    inputs: listOf(listOf(span)),
    address: maybe(isCount),
    target: maybe(span),
    operand: maybe(span),
    name: maybe(isText),
    owner: maybe(below(sites.length)),
    guard: below(guards.length),
  });
  return firstSite >= FIRST_SITE && sites.every(site) && guards.every(listOf(below(sites.length)));
}

export const isIndex = shaped({
  ending: shaped({ exitCode: maybe(isWhole), signal: maybe(isText) }),
  sources: listOf(isSource),
  streams: listOf(
    shaped(Object.fromEntries(STREAM_PARTS.map((part) => [part, shaped({ bytes: isCount, crc32: isCount })]))),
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
    const isKnown = id >= FIRST_SITE ? sites[id]?.site.inputs.length === end - first : id < 0 || SYNTHETIC.has(id);
    if (!isKnown || end < first || !isStep(Math.abs(stream.controlOf(step)))) return undefined;
    for (let at = first; at < end; at++) if (!isStep(Math.abs(words.at(at)))) return undefined;
    starts[step >> 3] |= 1 << (step & 7);
  }
  // A process that was killed may have mentioned steps that it had yet to write.
  return (origin) => isWhole(origin) && (Math.abs(origin as number) >= step || isStep(Math.abs(origin as number)));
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
    step: origin,
    actual: origin,
    expected: maybe(origin),
    keys: maybe(listOf(isText)),
    during: maybe(listOf(origin, 2)),
    path: maybe(isText),
    subject: maybe(isText),
    absences: maybe(listOf(shaped({ step: origin, during: listOf(origin, 2) }))),
    missed: maybe(
      listOf(
        shaped({
          spy: origin,
          name: maybe(isText),
          made: origin,
          missing: origin,
          perhapsMissing: origin,
          during: listOf(origin, 2),
        }),
      ),
    ),
  });
  const scopes = new Set<unknown>([0]);
  const scope: Check = (id) => scopes.has(id);
  const fresh: Check = (id) => isCount(id) && !scopes.has(id) && scopes.add(id) !== undefined;
  const request = { number: isCount, name: isText };
  const branchAt =
    (depth: number): Check =>
    (value) =>
      depth < DEEPEST_FIELD && shaped({ origin, branches: listOf(branchAt(depth + 1)) })(value);
  const step: Check = (id) => isCount(id) && origin(id);
  const onChannel = { channel: isText, time: Number.isFinite };
  const digest = maybe(isWhole);
  const message = { ...onChannel, digest, names: maybe(listOf(isText)), ports: maybe(listOf(isText)) };
  const bytes = { ...onChannel, step, length: below(2 ** 32), digest };
  const checks = new Map([
    ['send', shaped({ ...message, step, origins: listOf(origin, 1) })],
    ['receive', shaped({ ...message, steps: listOf(step, 1), receiver: maybe(isText) })],
    ['write', shaped({ ...bytes, origin, at: maybe(isCount) })],
    ['read', shaped({ ...bytes, at: isCount, since: maybe(Number.isFinite) })],
    ['copy', shaped({ ...onChannel, from: isText, origin })],
    ['package', shaped({ site: below(MOST_SITES), name: isText })],
    ['window', shaped({ expired: origin })],
    ['request', shaped({ ...request, from: origin, to: origin })],
    [
      'output',
      shaped({
        text: isText,
        step,
        origin,
        subject: maybe(origin),
        fields: maybe(listOf(branchAt(0))),
        request: maybe(shaped(request)),
      }),
    ],
    ['start', shaped({ time: Number.isFinite })],
    ['values-end', shaped({ step: origin })],
    ['values-resume', shaped({ step: origin })],
    ['values-pause', shaped({ step: origin })],
    ['fault', shaped({ after: origin, entry: origin, standIn: origin, at: maybe(listOf(isCount, 3)) })],
    ['uncaught', shaped({ step: origin, error: isText, at: maybe(listOf(isCount, 2)) })],
    ['process', shaped({ id: isText, job: isCount, file: maybe(isText), thread: maybe(isText) })],
    ['open', shaped({ parent: scope, scope: fresh, key: isText, name: isText, file: maybe(isText) })],
    ['close', shaped({ scope, verdict: maybe(isText) })],
    ['span', shaped({ scope, from: origin, to: origin })],
    ['failure', shaped({ scope, message: isText, stack: isText, blame: maybe(blame) })],
  ]);
  return notes.every((note) => shaped({ type: isText })(note) && (checks.get(note.type)?.(note) ?? true));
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
