// The steps of each site of a stream, in order.
import { getOrInsert } from '../support/maps.ts';
import { countUpTo } from '../support/sorted.ts';
import type { StepId } from './format.ts';
import type { Recording } from './recording.ts';
import type { Stream } from './trace.ts';

const indexes = new WeakMap<Stream, StepsBySite>();

export class StepsBySite {
  readonly #steps: Int32Array;
  readonly #ends: Int32Array;

  static of({ counts }: Recording, stream: Stream): StepsBySite {
    return getOrInsert(indexes, stream, () => new StepsBySite(stream, counts.get(stream)!.counts));
  }

  private constructor(stream: Stream, counts: Uint32Array) {
    let total = 0;
    const ends = (this.#ends = Int32Array.from(counts, (count) => (total += count) - count));
    const steps = (this.#steps = new Int32Array(total));
    stream.forEachStep((step, site) => site >= 0 && (steps[ends[site]++] = step));
  }

  of(site: number): Int32Array {
    return this.#steps.subarray(this.#ends[site - 1], this.#ends[site]);
  }
}

/** The index of a longer stream would take too much memory to be made unasked. */
const MOST_INDEXED_WORDS = 1 << 24;
/** One question makes up to this many searches, and an index would not pay for so few. */
const UNINDEXED_SEARCHES = 3;
const searches = new WeakMap<Stream, number>();

/** Visits the steps of some sites, in the order of the run. */
export function forEachStepAt(
  recording: Recording,
  stream: Stream,
  sites: number[],
  visit: (step: StepId, site: number) => void,
  from: StepId = 0,
): void {
  const known = recording.counts.get(stream);
  const ran = [...new Set(sites)].filter((site) => known?.counts[site] && known.last[site] >= from);
  if (known === undefined || ran.length === 0) return;
  const count = ran.reduce((sum, site) => sum + known.counts[site], 0);
  searches.set(stream, (searches.get(stream) ?? 0) + 1);
  const isWorthIt = searches.get(stream)! > UNINDEXED_SEARCHES && stream.words.length <= MOST_INDEXED_WORDS;
  // To merge the steps of many sites takes longer than to pass over the others.
  if ((indexes.has(stream) || isWorthIt) && (ran.length === 1 || 16 * count < stream.words.length)) {
    const lists = ran.map((site) => StepsBySite.of(recording, stream).of(site));
    const merged = new Int32Array(count);
    let size = 0;
    for (const list of lists.map((each) => each.subarray(countUpTo(each, from - 1)))) {
      merged.set(list, size);
      size += list.length;
    }
    for (const step of merged.subarray(0, size).sort()) visit(step, stream.siteOf(step));
    return;
  }
  const isWanted = new Uint8Array(known.counts.length);
  let [first, last] = [Infinity, 0];
  for (const site of ran) {
    isWanted[site] = 1;
    [first, last] = [Math.min(first, known.first[site]), Math.max(last, known.last[site])];
  }
  const visitWanted = (step: StepId, site: number): void => void (site >= 0 && isWanted[site] && visit(step, site));
  stream.forEachStep(visitWanted, Math.max(first, from), stream.endOf(last));
}
