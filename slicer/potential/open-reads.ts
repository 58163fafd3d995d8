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

/** None of the first `count` reads is both further from the criteria and shorter than another. The rest are for reuse. */
interface List {
  location: MemoryLocation;
  reads: OpenRead[];
  count: number;
}

export class OpenReads {
  readonly #lists = new Map<MemoryLocation, List>();
  /** The same few groups of locations come again and again, so each is looked up only once. */
  readonly #groups = new Map<MemoryLocation[] | Writes, List[]>();

  #listsOf(group: MemoryLocation[] | Writes): List[] {
    return this.#groups.get(group) ?? this.#newGroup(group);
  }

  #newGroup(group: MemoryLocation[] | Writes): List[] {
    const lists = (Array.isArray(group) ? group : [...group.keys()]).map((location) =>
      getOrInsert(this.#lists, location, () => ({ location, reads: [], count: 0 })),
    );
    this.#groups.set(group, lists);
    return lists;
  }

  /** `now` is the step that the sweep is at. */
  add(locations: MemoryLocation[], reader: StepId, since: StepId, distance: number, now: StepId): void {
    if (locations.length > 0) for (const list of this.#listsOf(locations)) addTo(list, reader, since, distance, now);
  }

  /** Of those that a predicate's other outcome could have changed, the nearest to the criteria. It is valid until `add`. */
  nearest(predicate: StepId, writes: Writes): OpenRead | undefined {
    let nearest: OpenRead | undefined;
    for (const { reads, count } of this.#listsOf(writes))
      for (let i = 0; i < count; i++)
        if (reads[i].since < predicate && (nearest === undefined || reads[i].distance < nearest.distance))
          nearest = reads[i];
    return nearest;
  }
}

function addTo(list: List, reader: StepId, since: StepId, distance: number, now: StepId): void {
  const { location, reads, count } = list;
  for (let i = 0; i < count; i++) if (reads[i].since <= since && reads[i].distance <= distance) return;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const read = reads[i];
    if (read.since >= now || (read.since >= since && read.distance >= distance)) continue;
    reads[i] = reads[kept];
    reads[kept++] = read;
  }
  const added = (reads[kept] ??= { location, reader, since, distance });
  added.reader = reader;
  added.since = since;
  added.distance = distance;
  list.count = kept + 1;
}
