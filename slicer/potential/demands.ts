// Which writes a step would have seen, had they happened. Most locations are written by no branch that was left out, and
// nothing is demanded of those.
import { copiesBehind } from '../../trace/copies.ts';
import { contentsOf, propertyNamed, type Facts, type MemoryLocation } from '../../trace/facts.ts';
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type SiteKind, type StepId } from '../../trace/format.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Seed } from '../closure/backward.ts';

/** A step would have seen a write to these locations at any time after `since`. */
export type Demand = (locations: MemoryLocation[], since: StepId) => void;

/** Of a large value, this many parts are followed to their variables. */
const MOST_PARTS = 2000;

/** The facts of a site, with only the locations that matter in one stream. */
interface Reader {
  kind: SiteKind;
  inputs: { reads: boolean; isProperty: boolean; locations: MemoryLocation[]; contents?: MemoryLocation[] }[];
  mayDemand: boolean;
  target: MemoryLocation[];
  /** Of the object that it passes on: what is under the keys that the text does not show, and under all. */
  unnamed: MemoryLocation[];
  contents: MemoryLocation[];
}

const NOTHING: MemoryLocation[] = [];

export class Demands {
  readonly #sites: (Located | undefined)[];
  readonly #facts: Facts;
  readonly #stream: Stream;
  readonly #written: Set<MemoryLocation>;
  readonly #readers: (Reader | undefined)[];

  /** `written` holds all that the stream's predicates could have written by their other outcomes. */
  constructor(sites: (Located | undefined)[], facts: Facts, stream: Stream, written: Set<MemoryLocation>) {
    this.#sites = sites;
    this.#facts = facts;
    this.#stream = stream;
    this.#written = written;
    this.#readers = Array.from(sites, () => undefined);
  }

  #kept(locations: MemoryLocation[]): MemoryLocation[] {
    return locations.filter((location) => this.#written.has(location));
  }

  #readerAt(step: StepId): Reader | undefined {
    return step < FIRST_STEP ? undefined : this.#readerOf(this.#stream.siteOf(step));
  }

  #readerOf(id: number): Reader | undefined {
    return id < FIRST_SITE ? undefined : (this.#readers[id] ??= this.#newReader(id));
  }

  #newReader(id: number): Reader | undefined {
    if (this.#sites[id] === undefined) return undefined;
    const { readings, target, classes } = this.#facts.of(id);
    const { kind } = this.#sites[id].site;
    const inputs = readings.map(({ locations, isProperty = false, classes: opened }) => ({
      reads: locations.length > 0 && (kind === 'read' || isProperty || this.#kept(locations).length > 0),
      isProperty,
      locations: this.#kept(locations),
      contents: opened && this.#kept(contentsOf(opened, true)),
    }));
    return {
      kind,
      inputs,
      mayDemand: kind === 'watch' || inputs.some(({ reads, contents }) => reads || contents !== undefined),
      target: this.#kept(target),
      unnamed: this.#kept(contentsOf(classes, false)),
      contents: this.#kept(contentsOf(classes, true)),
    };
  }

  #mayBeObject(step: StepId): boolean {
    return (this.#stream.values.valueOf(step)?.type ?? 'object') === 'object';
  }

  /** The contents of an object since it was made, under each name that it has had on its way here. */
  #demandContents(copies: StepId[], given: MemoryLocation[], andNamed: boolean, demand: Demand): void {
    const since = copies.at(-1) ?? 0;
    let isObject: boolean | undefined = copies.length === 0 || undefined;
    for (let i = -1; i < copies.length; i++) {
      const reader = i < 0 ? undefined : this.#readerAt(copies[i]);
      const locations = i < 0 ? given : ((andNamed ? reader?.contents : reader?.unnamed) ?? NOTHING);
      if (locations.length > 0 && (isObject ??= this.#mayBeObject(copies[0]))) demand(locations, since);
    }
  }

  #copiesBehind(origin: Origin): StepId[] {
    return copiesBehind(this.#stream, this.#sites, origin);
  }

  /** When a slot got its origin. The step for an element that has moved may be made later, with the move as its control. */
  #timeOf(step: StepId): StepId {
    const stream = this.#stream;
    if (step < FIRST_STEP || stream.siteOf(step) !== Synthetic.Builtin) return step;
    const control = stream.controlOf(step);
    return control >= FIRST_STEP && stream.siteOf(control) === Synthetic.Builtin ? control : step;
  }

  /** False if no step of a site demands anything. */
  mayDemand(site: number): boolean {
    return this.#readerOf(site)?.mayDemand ?? true;
  }

  /** What `step` demands through one of its inputs. `spokenFor` gathers the bundles whose reader has demanded for them. */
  of(step: StepId, input: number, demand: Demand, spokenFor?: Set<StepId>): void {
    const stream = this.#stream;
    const reader = this.#readerAt(step);
    const reading = reader?.inputs[input];
    const isBlind = reader === undefined || reader.kind === 'watch';
    if (!isBlind && !reading?.reads && reading?.contents === undefined) return;
    const from = Math.abs(stream.words.at(stream.firstInput(step) + input));
    // Only the write tells what is read.
    if (isBlind && this.#readerAt(from)?.kind === 'write') demand(this.#readerAt(from)!.target, from);
    if (reading?.contents) this.#demandContents(this.#copiesBehind(from), reading.contents, true, demand);
    if (!reading?.reads) return;
    const { locations, isProperty } = reading;
    if (reader!.kind !== 'read') {
      // Past the value budget, a bundle of the object and the write stands for a read.
      const isBundled = from >= FIRST_STEP && stream.siteOf(from) === Synthetic.Join;
      if (isBundled && isProperty) spokenFor?.add(from);
      if (isBundled) demand(locations, this.#timeOf(Math.abs(stream.words.at(stream.endOf(from) - 1))));
      else if (this.#readerAt(from)?.kind !== 'read') demand(locations, this.#timeOf(from));
    } else if (from >= FIRST_STEP) demand(locations, this.#timeOf(from));
    else {
      // The property has been missing since its object was made.
      const copies = this.#copiesBehind(stream.words.at(stream.firstInput(step)));
      this.#demandContents(copies, NOTHING, false, demand);
      demand(locations, copies.at(-1) ?? 0);
    }
  }

  /** A criterion covers the contents of its object; a failed comparison, those under the keys that differ. */
  ofCriterion({ roots, keys }: Seed, demand: Demand): void {
    const stream = this.#stream;
    const named = this.#kept((keys ?? []).map(propertyNamed));
    const parts = new Set(roots.map(Math.abs).filter((step) => step >= FIRST_STEP && this.#mayBeObject(step)));
    for (const step of parts) {
      const id = step < FIRST_STEP ? 0 : stream.siteOf(step);
      const kind = this.#sites[id]?.site.kind;
      if (id === 0 || kind === 'predicate') continue;
      // A watch and an assertion have the value first, and then its parts.
      const isBundle = id < FIRST_SITE || kind === 'watch';
      const inner = stream.inputsOf(step).slice(id === Synthetic.Join ? 0 : 1);
      if (isBundle && parts.size < MOST_PARTS) for (const input of inner) parts.add(Math.abs(input));
      if (id !== Synthetic.Join) this.#demandContents(this.#copiesBehind(step), named, keys === undefined, demand);
    }
  }
}
