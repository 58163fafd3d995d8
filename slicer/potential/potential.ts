// Potential dependences: a read depends on each predicate since its write whose other outcome could have written there.
import { copiesBehind } from '../../trace/copies.ts';
import {
  contentsOf,
  decides,
  propertyNamed,
  type AliasClass,
  type Facts,
  type MemoryLocation,
  type Writes,
} from '../../trace/facts.ts';
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Seed } from '../closure/backward.ts';

/** A step would have seen a write to these locations at any time after `since`. */
export type Demand = (locations: MemoryLocation[], since: StepId) => void;

/** Of a large value, this many parts are followed to their variables. */
const MOST_PARTS = 2000;

const mayBeObject = ({ values }: Stream, step: StepId): boolean =>
  (values.valueOf(step)?.type ?? 'object') === 'object';

export class Potential {
  readonly #sites: (Located | undefined)[];
  readonly #facts: Facts;
  readonly #predicates = new Map<Stream, { steps: StepId[]; writes: Writes[] }>();

  constructor({ trace, facts }: Recording) {
    this.#sites = trace.sites;
    this.#facts = facts;
  }

  /** The instances whose other outcome could have written something, in the order of the run. */
  predicatesOf(stream: Stream): { steps: StepId[]; writes: Writes[] } {
    if (this.#predicates.has(stream)) return this.#predicates.get(stream)!;
    const found = { steps: [] as StepId[], writes: [] as Writes[] };
    let pending = 0;
    const settle = (next: number): void => {
      const writes = this.#facts.untaken(stream.siteOf(pending), next);
      if (writes.size > 0) found.writes[found.steps.push(pending) - 1] = writes;
    };
    stream.forEachStep((step, id) => {
      const located = this.#sites[id];
      if (located === undefined) return;
      if (pending !== 0) settle(id);
      pending = decides(located) ? step : 0;
    });
    if (pending !== 0) settle(0);
    this.#predicates.set(stream, found);
    return found;
  }

  /** The contents of an object since it was made, under each name that it has had on its way here. */
  #demandContents(stream: Stream, origin: Origin, given: AliasClass[], andNamed: boolean, demand: Demand): void {
    const copies = copiesBehind(stream, this.#sites, origin);
    if (copies.length > 0 && !mayBeObject(stream, copies[0])) return;
    const classes = copies.flatMap((step) =>
      stream.siteOf(step) < FIRST_SITE ? [] : this.#facts.of(stream.siteOf(step)).classes,
    );
    demand(contentsOf([...new Set([...given, ...classes])], andNamed), copies.at(-1) ?? 0);
  }

  /** What `step` demands through one of its inputs. `spokenFor` gathers the bundles whose reader has demanded for them. */
  demandsOf(stream: Stream, step: StepId, input: number, demand: Demand, spokenFor?: Set<StepId>): void {
    if (spokenFor?.has(step)) return;
    const from = Math.abs(stream.words.at(stream.firstInput(step) + input));
    const [reader, writer] = [
      this.#sites[stream.siteOf(step)],
      from < FIRST_STEP ? undefined : this.#sites[stream.siteOf(from)],
    ];
    // Only the write tells what is read.
    if ((reader === undefined || reader.site.kind === 'watch') && writer?.site.kind === 'write')
      demand(this.#facts.of(writer.id).target, from);
    const { locations = [], classes, isProperty } = (reader && this.#facts.of(reader.id).readings[input]) ?? {};
    if (classes !== undefined) this.#demandContents(stream, from, classes, true, demand);
    if (locations.length === 0 || (writer?.site.kind === 'read' && reader!.site.kind !== 'read')) return;
    // Past the value budget, a bundle of the object and the write stands for a read.
    const isBundled = from >= FIRST_STEP && stream.siteOf(from) === Synthetic.Join && reader!.site.kind !== 'read';
    if (isBundled && isProperty) spokenFor?.add(from);
    if (isBundled) return demand(locations, Math.abs(stream.inputsOf(from).at(-1)!));
    if (from >= FIRST_STEP || reader!.site.kind !== 'read') return demand(locations, from);
    // The property has been missing since its object was made.
    const object = stream.inputsOf(step)[0];
    this.#demandContents(stream, object, [], false, demand);
    demand(locations, copiesBehind(stream, this.#sites, object).at(-1) ?? 0);
  }

  /** A criterion covers the contents of its object; a failed comparison, those under the keys that differ. */
  demandsOfCriterion({ stream, roots, keys }: Seed, demand: Demand): void {
    const parts = new Set(roots.map(Math.abs).filter((step) => step >= FIRST_STEP && mayBeObject(stream, step)));
    for (const step of parts) {
      const id = step < FIRST_STEP ? 0 : stream.siteOf(step);
      const kind = this.#sites[id]?.site.kind;
      if (id === 0 || kind === 'predicate') continue;
      // A watch and an assertion have the value first, and then its parts.
      const isBundle = id < FIRST_SITE || kind === 'watch';
      const inner = stream.inputsOf(step).slice(id === Synthetic.Join ? 0 : 1);
      if (isBundle && parts.size < MOST_PARTS) for (const input of inner) parts.add(Math.abs(input));
      if (id === Synthetic.Join) continue;
      this.#demandContents(stream, step, [], keys === undefined, (locations, since) =>
        demand([...locations, ...(keys ?? []).map(propertyNamed)], since),
      );
    }
  }
}

const build = (recording: Recording): Potential => new Potential(recording);
export const potentialOf = (recording: Recording): Potential => recording.index(build);
