// A bounded part of a stream, with its steps numbered anew.
import { ARITY_BITS, FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import { linksOf } from '../../trace/links.ts';
import { GAP, moveSteps } from '../../trace/renumber.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import { OMITTED } from './format.ts';

export interface Wanted {
  /** What these depend on is kept first, and then what ran around the `anchors`. */
  roots: Origin[];
  anchors: StepId[];
  most: number;
}

export interface Excerpt {
  words: Int32Array;
  count: number;
  has(step: StepId): boolean;
  /** The new id, or OMITTED. */
  moved(origin: Origin): Origin;
}

/** Of `most`. A run's start holds the definitions that most slices end in. */
const SHARES = { causes: 0.45, start: 0.1, before: 0.3, after: 0.05 };

export function countSteps(stream: Stream): number {
  let count = 0;
  stream.forEachStep(() => count++);
  return count;
}

function choose(trace: Trace, stream: Stream, { roots, anchors, most }: Wanted): Uint8Array {
  const kept = new Uint8Array(stream.words.length);
  const steps = new Int32Array(countSteps(stream));
  if (steps.length <= most) return kept.fill(1);
  let count = 0;
  stream.forEachStep((step) => (steps[count++] = step));

  const causes = new Set([...anchors, ...roots.map(Math.abs)].filter((step) => step >= FIRST_STEP));
  const sources = linksOf(trace).sourcesIn(stream);
  for (const step of causes) {
    kept[step] = 1;
    const sent = sources?.get(step)?.flatMap((source) => (source.stream === stream ? source.origin : [])) ?? [];
    for (const origin of [stream.controlOf(step), ...sent, ...stream.inputsOf(step).slice(0, most)])
      if (Math.abs(origin) >= FIRST_STEP && causes.size < most * SHARES.causes) causes.add(Math.abs(origin));
  }
  const keep = (from: number, to: number): void =>
    steps.subarray(Math.max(from, 0), to).forEach((step) => (kept[step] = 1));
  keep(0, most * SHARES.start);
  const places = anchors.length > 0 ? anchors.map((step) => steps.indexOf(step)) : [steps.length];
  for (const place of places)
    keep(place - (most * SHARES.before) / places.length, place + (most * SHARES.after) / places.length);

  // The step after a predicate tells which way it went.
  let isPending = false;
  for (const step of steps) {
    const id = stream.siteOf(step);
    if (id < FIRST_SITE) continue;
    const wasKept = kept[step] === 1;
    if (isPending) kept[step] = 1;
    isPending = wasKept && trace.sites[id]?.site.kind === 'predicate';
  }
  return kept;
}

export function excerptOf(trace: Trace, stream: Stream, wanted: Wanted): Excerpt {
  const kept = choose(trace, stream, wanted);
  const ids = new Map<StepId, StepId>();
  let length = OMITTED + 2;
  const gaps: StepId[] = [];
  let next = FIRST_STEP;
  stream.forEachStep((step) => {
    if (kept[step] === 0) return;
    // A variable may have been written in a gap, so each is marked.
    if (step !== next) {
      gaps.push(length);
      length += GAP.length;
    }
    next = stream.endOf(step);
    ids.set(step, length);
    length += next - step;
  });
  const moved = (origin: Origin): Origin =>
    Math.abs(origin) < FIRST_STEP ? origin : Math.sign(origin) * (ids.get(Math.abs(origin)) ?? OMITTED);

  const words = new Int32Array(length);
  words[OMITTED] = Synthetic.Join << ARITY_BITS;
  for (const gap of gaps) words.set(GAP, gap);
  for (const [step, id] of ids)
    for (let at = step, end = stream.endOf(step); at < end; at++) words[id + at - step] = stream.words.at(at);
  moveSteps(words, FIRST_STEP, moved);
  return { words, count: ids.size, has: (step) => ids.has(step), moved };
}
