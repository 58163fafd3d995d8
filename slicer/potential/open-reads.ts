// The reads that a backward sweep has passed, and whose writes it has yet to reach.
import { getOrInsert } from '../../support/maps.ts';
import type { MemoryLocation, Writes } from '../../trace/facts.ts';
import type { StepId } from '../../trace/format.ts';

export interface OpenRead {
  location: MemoryLocation;
  reader: StepId;
  since: StepId;
  /** From the criteria. */
  distance: number;
}

/** A heap is not pruned until it has this many reads. */
const FIRST_PRUNING = 64;

/** A read, and how many were added before it. */
type Entry = OpenRead & { order: number };

const compare = (a: Entry, b: Entry): number => a.distance - b.distance || a.since - b.since || a.order - b.order;

/**
 * The reads of one location, as a binary heap with the nearest to the criteria on top. The sweep only moves backwards,
 * so a read whose write it has passed is closed for good, and can stay in the heap until it comes to the top.
 */
class ReadHeap {
  readonly #location: MemoryLocation;
  #reads: Entry[] = [];
  #added = 0;
  #pruneAt = FIRST_PRUNING;

  constructor(location: MemoryLocation) {
    this.#location = location;
  }

  /** The nearest read that is open at a step. */
  nearest(now: StepId): OpenRead | undefined {
    const reads = this.#reads;
    // The last one is kept for `add` to use again, as most locations never have two.
    while (reads.length > 1 && reads[0].since >= now) this.#removeTop();
    return reads.length > 0 && reads[0].since < now ? reads[0] : undefined;
  }

  add(reader: StepId, since: StepId, distance: number, now: StepId): void {
    const top = this.nearest(now);
    if (top !== undefined && top.since <= since && top.distance <= distance) return;
    const reads = this.#reads;
    if (reads.length === 1 && (top === undefined || (since <= top.since && distance <= top.distance))) {
      const [only] = reads;
      only.reader = reader;
      only.since = since;
      only.distance = distance;
      return;
    }
    const added = { location: this.#location, reader, since, distance, order: this.#added++ };
    let at = reads.length;
    for (; at > 0 && compare(added, reads[(at - 1) >> 1]) < 0; at = (at - 1) >> 1) reads[at] = reads[(at - 1) >> 1];
    reads[at] = added;
    if (reads.length >= this.#pruneAt) this.#prune(now);
  }

  #removeTop(): void {
    const reads = this.#reads;
    const last = reads.pop()!;
    let at = 0;
    for (let child = 1; child < reads.length; at = child, child = 2 * at + 1) {
      if (child + 1 < reads.length && compare(reads[child + 1], reads[child]) < 0) child++;
      if (compare(last, reads[child]) < 0) break;
      reads[at] = reads[child];
    }
    reads[at] = last;
  }

  /** Drops the reads that are closed, or that a nearer one outlasts. A sorted list is a heap. */
  #prune(now: StepId): void {
    let earliest = now;
    this.#reads = this.#reads.sort(compare).filter(({ since }) => {
      const outlasts = since < earliest;
      if (outlasts) earliest = since;
      return outlasts;
    });
    this.#pruneAt = Math.max(2 * this.#reads.length, FIRST_PRUNING);
  }
}

export class OpenReads {
  readonly #heaps = new Map<MemoryLocation, ReadHeap>();
  /** The same few groups of locations come again and again, so each is looked up only once. */
  readonly #groups = new Map<MemoryLocation[] | Writes, ReadHeap[]>();

  #heapsOf(group: MemoryLocation[] | Writes): ReadHeap[] {
    return this.#groups.get(group) ?? this.#newGroup(group);
  }

  #newGroup(group: MemoryLocation[] | Writes): ReadHeap[] {
    const heaps = (Array.isArray(group) ? group : [...group.keys()]).map((location) =>
      getOrInsert(this.#heaps, location, () => new ReadHeap(location)),
    );
    this.#groups.set(group, heaps);
    return heaps;
  }

  /** `now` is the step that the sweep is at. */
  add(locations: MemoryLocation[], reader: StepId, since: StepId, distance: number, now: StepId): void {
    if (locations.length > 0) for (const heap of this.#heapsOf(locations)) heap.add(reader, since, distance, now);
  }

  /** Of those that a predicate's other outcome could have changed, the nearest to the criteria. It is valid until `add`. */
  nearest(predicate: StepId, writes: Writes): OpenRead | undefined {
    let nearest: OpenRead | undefined;
    for (const heap of this.#heapsOf(writes)) {
      const read = heap.nearest(predicate);
      if (read !== undefined && (nearest === undefined || read.distance < nearest.distance)) nearest = read;
    }
    return nearest;
  }
}
