// Potential dependences: a read depends on each predicate since its write whose other outcome could have written there.
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../../analysis/trace/format.ts';
import type { Located, SourceFile, Stream, Trace } from '../../analysis/trace/trace.ts';
import type { Finding } from '../criterion.ts';
import { copiesBehind } from '../copies.ts';
import { Aliases } from './aliases.ts';
import { Callees } from './callees.ts';
import { Effects, type Writes } from './effects.ts';
import { isLookedInto, Locations, propertyNamed, type Location } from './locations.ts';
import { Syntax } from './syntax.ts';
import { Untaken } from './untaken.ts';

/** A step would have seen a write to these locations at any time after `since`. */
export type Demand = (locations: Location[], since: StepId) => void;

/** What one input of a site reads. */
interface Reading {
  locations: Location[];
  /** Set if it looks into its object. */
  holders?: string[];
}

/** Of a large value, this many parts are followed to their variables. */
const MOST_PARTS = 2000;

const mayBeObject = ({ values }: Stream, step: StepId): boolean =>
  (values.valueOf(step)?.type ?? 'object') === 'object';

function syntaxOf(file: SourceFile, functionNames: Set<string | undefined>): Syntax | undefined {
  try {
    return new Syntax(file, functionNames);
  } catch (error) {
    if (error instanceof RangeError) return undefined; // nested too deeply for this thread
    throw error;
  }
}

export class Potential {
  readonly #sites: (Located | undefined)[];
  readonly #files: Map<SourceFile, Syntax | undefined>;
  readonly #locations: Locations;
  readonly #untaken: Untaken;
  readonly #readings: Reading[][] = [];
  readonly #predicates = new Map<Stream, { steps: StepId[]; writes: Writes[] }>();

  constructor(trace: Trace) {
    this.#sites = trace.sites.map((located) => located?.asRun ?? located);
    const sites = this.#sites.filter((located) => located !== undefined);
    const names = new Set<string | undefined>();
    this.#files = new Map([...new Set(sites.map(({ file }) => file))].map((file) => [file, syntaxOf(file, names)]));
    const parsed = [...this.#files.values()].filter((syntax) => syntax !== undefined);
    const callees = new Callees(parsed);
    this.#locations = new Locations(new Aliases(parsed, callees));
    const effects = new Effects(parsed, callees, this.#locations);
    this.#untaken = new Untaken(sites, ({ file }) => this.#files.get(file), effects);
  }

  /** The instances whose other outcome could have written something, in the order of the run. */
  predicatesOf(stream: Stream): { steps: StepId[]; writes: Writes[] } {
    if (this.#predicates.has(stream)) return this.#predicates.get(stream)!;
    const found = { steps: [] as StepId[], writes: [] as Writes[] };
    let pending = 0;
    const settle = (next: Located | undefined): void => {
      const writes = this.#untaken.of(this.#sites[stream.siteOf(pending)]!, next);
      if (writes.size > 0) found.writes[found.steps.push(pending) - 1] = writes;
    };
    stream.forEachStep((step, id) => {
      const located = this.#sites[id];
      if (located === undefined) return;
      if (pending !== 0) settle(located);
      pending = located.site.kind === 'predicate' ? step : 0;
    });
    if (pending !== 0) settle(undefined);
    this.#predicates.set(stream, found);
    return found;
  }

  #readingsOf({ id, site, file }: Located): Reading[] {
    const syntax = this.#files.get(file);
    return (this.#readings[id] ??= site.inputs.map((spans) => {
      const nodes = spans.flatMap((span) => syntax?.nodeAt(span) ?? []);
      const opened = nodes.filter(isLookedInto);
      return {
        locations: nodes.flatMap((node) => this.#locations.readAt(syntax!, node)),
        holders: opened.length > 0 ? opened.flatMap((node) => syntax!.holdersOf(node)) : undefined,
      };
    }));
  }

  /** The contents of an object since it was made, under each name that it has had on its way here. */
  #demandContents(stream: Stream, origin: Origin, given: string[], andNamed: boolean, demand: Demand): void {
    const copies = copiesBehind(stream, this.#sites, origin);
    if (copies.length > 0 && !mayBeObject(stream, copies[0])) return;
    const holders = copies.flatMap((step) => {
      const { site, file } = this.#sites[stream.siteOf(step)] ?? {};
      const syntax = this.#files.get(file!);
      const source = site?.inputs.slice(site.address).at(-1) ?? [];
      const spans = syntax ? [site!.kind === 'call' ? undefined : site!.target, ...source] : [];
      return spans.flatMap((span) => (syntax!.nodeAt(span) ? syntax!.holdersOf(syntax!.nodeAt(span)!) : []));
    });
    demand(this.#locations.contentsOf([...new Set([...given, ...holders])], andNamed), copies.at(-1) ?? 0);
  }

  /** What `step` demands through one of its inputs, whose origin is `from`. */
  demandsOf(stream: Stream, step: StepId, input: number, demand: Demand): void {
    const from = Math.abs(stream.words[stream.firstInput(step) + input]);
    const [reader, writer] = [
      this.#sites[stream.siteOf(step)],
      from < FIRST_STEP ? undefined : this.#sites[stream.siteOf(from)],
    ];
    if ((reader === undefined || reader.site.kind === 'watch') && writer?.site.kind === 'write') {
      // Only the write tells what is read.
      const syntax = this.#files.get(writer.file);
      const target = syntax?.nodeAt(writer.site.target);
      if (target !== undefined) demand(this.#locations.readAt(syntax!, target), from);
    }
    const { locations = [], holders } = (reader && this.#readingsOf(reader)[input]) ?? {};
    if (holders !== undefined) this.#demandContents(stream, from, holders, true, demand);
    if (locations.length === 0 || (writer?.site.kind === 'read' && reader!.site.kind !== 'read')) return;
    // Past the value budget, a bundle of the object and the write stands for a read.
    const isBundled = from >= FIRST_STEP && stream.siteOf(from) === Synthetic.Join && reader!.site.kind !== 'read';
    if (isBundled) return demand(locations, Math.abs(stream.inputsOf(from).at(-1)!));
    if (from >= FIRST_STEP || reader!.site.kind !== 'read') return demand(locations, from);
    // The property has been missing since its object was made.
    const object = stream.inputsOf(step)[0];
    this.#demandContents(stream, object, [], false, demand);
    demand(locations, copiesBehind(stream, this.#sites, object).at(-1) ?? 0);
  }

  /** A criterion covers the contents of its object; a failed comparison, those under the keys that differ. */
  demandsOfCriterion({ stream, roots, keys }: Pick<Finding, 'stream' | 'roots' | 'keys'>, demand: Demand): void {
    const parts = new Set(roots.map(Math.abs).filter((step) => step >= FIRST_STEP && mayBeObject(stream, step)));
    for (const step of parts) {
      const id = step < FIRST_STEP ? 0 : stream.siteOf(step);
      const kind = this.#sites[id]?.site.kind;
      if (id === 0 || kind === 'predicate') continue;
      // A watch and an assertion have the value first, and then its parts.
      const isBundle = id < FIRST_SITE || kind === 'watch';
      const inner = stream.inputsOf(step).subarray(id === Synthetic.Join ? 0 : 1);
      if (isBundle && parts.size < MOST_PARTS) for (const input of inner) parts.add(Math.abs(input));
      if (id === Synthetic.Join) continue;
      this.#demandContents(stream, step, [], keys === undefined, (locations, since) =>
        demand([...locations, ...(keys ?? []).map(propertyNamed)], since),
      );
    }
  }
}
