// Counts the steps of each site. Every question waits for this pass, so it goes through the pages directly.
import { ARITY_BITS, ARITY_MASK, COUNTED, FIRST_STEP, type StepId } from './format.ts';
import type { Stream } from './trace.ts';
import { PAGE_MASK, PAGE_WORDS } from './words.ts';

/** How often each site ran in one stream, and its first and last step there. */
export interface SiteCounts {
  counts: Uint32Array;
  first: Int32Array;
  last: Int32Array;
}

/** Counts the steps that start in the page of `from`, and gives the next one. */
function countPage(stream: Stream, from: StepId, { counts, first, last }: SiteCounts): StepId {
  const { length } = stream.words;
  const page = stream.words.borrow(from);
  const base = from & ~PAGE_MASK;
  const limit = Math.min(length - base, PAGE_WORDS);
  let at = from - base;
  while (at < limit) {
    const header = page[at];
    const step = base + at;
    const site = header >> ARITY_BITS;
    at = (header & ARITY_MASK) === COUNTED ? stream.endOf(step) - base : at + 2 + (header & ARITY_MASK);
    if (site < 0 || base + at > length) continue;
    if (counts[site]++ === 0) first[site] = step;
    last[site] = step;
  }
  return base + at;
}

export function countSites(stream: Stream, sites: number): SiteCounts {
  const counted = { counts: new Uint32Array(sites), first: new Int32Array(sites), last: new Int32Array(sites) };
  for (let step = FIRST_STEP; step < stream.words.length;) step = countPage(stream, step, counted);
  return counted;
}
