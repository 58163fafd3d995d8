// What the visitors of the trace mode share: the file, the function being rewritten, and the table of sites.
import type { Probe } from '../../analysis/probes/index.ts';
import {
  ARITY_BITS,
  COUNTED,
  PROBE_PREFIX,
  RUNTIME,
  Synthetic,
  type Site,
  type SiteKind,
  type SiteVariant,
  type Span,
} from '../../trace/format.ts';
import { spanOf, type Node } from '../ast.ts';
import type { Key } from '../control/dependence.ts';
import type { Watched } from '../criterion.ts';
import { Output } from '../output.ts';
import type { Parsed } from '../parse.ts';
import type { Binding, Scopes } from '../scopes.ts';
import type { Activation } from './activation.ts';

export interface TraceOptions {
  /** The file's identity among the modules of a run. */
  id: string;
  /** The identity of the module that a specifier names, if that can be told. */
  resolve(specifier: string): string | undefined;
  /** What to watch, for each criterion by its index. */
  watches: Map<number, Watched[]>;
  /** Whether outcomes can be forced. */
  steers?: boolean;
  /** Set for a runtime that stamps no object, as it has no private symbols. The probes then look everything up. */
  isPortable?: boolean;
  /** Set for the code of a package, which is folded: that package's name. */
  package?: string;
}

export interface SiteDetails extends Partial<Pick<Site, 'address' | 'target' | 'operand' | 'quote'>> {
  lines?: number[];
  inputs?: Span[][];
}

/** A kind stands for its variant that has no name. */
export type Variant = SiteVariant | Exclude<SiteKind, 'predicate' | 'watch'>;

export const global = (name: Probe): string => PROBE_PREFIX + name;
export const probe = (name: Probe, ...args: (string | number | boolean)[]): string =>
  `${global(name)}(${args.join(',')})`;
export const FRAME = global('frame');

export class Context {
  readonly file: Parsed;
  readonly scopes: Scopes;
  readonly options: TraceOptions;
  readonly output: Output;
  readonly sites: Site[] = [];
  fn!: Activation;
  readonly folds: boolean;
  #control = '0';
  /** The predicates that may govern it: keys of the function's control dependence, or sites. */
  guard: Guard = [];
  statement: Span = [0, 0];
  /** In an optional chain, the temporary for the link that may cut it short. */
  chain: string | undefined;
  /** How much each node does; see `effectsOf`. */
  readonly effects = new Map<Node, number>();
  readonly #guards = new Map<Guard, number>();
  readonly #predicates = new Map<Key, number | Guard>();
  readonly #shadows = new Map<Node, Set<string>>();
  readonly #aliases = new Map<Binding, string>();
  readonly #watches = new Map<Node, [criterion: number, Watched][]>();

  constructor(file: Parsed, scopes: Scopes, options: TraceOptions) {
    this.file = file;
    this.scopes = scopes;
    this.options = options;
    this.folds = options.package !== undefined;
    this.output = new Output(file.text);
    for (const [criterion, targets] of options.watches) {
      for (const target of targets)
        this.#watches.set(target.node, [...(this.#watches.get(target.node) ?? []), [criterion, target]]);
    }
  }

  /** Code for the step that governs what is being emitted. No predicate of a package governs anything. */
  get control(): string {
    return this.folds ? `${this.fold}.control` : this.#control;
  }

  set control(code: string) {
    this.#control = code;
  }

  /** In a package, code for the call into it that the current function works for. */
  get fold(): string {
    for (let fn: Activation | undefined = this.fn; fn !== undefined; fn = fn.outer)
      if (fn.has('f')) return fn.name('f');
    return global('LOADING');
  }

  lineAt(offset: number): number {
    return this.file.lines.lineOf(offset);
  }

  mark(node: Node | number): string {
    return this.output.mark(typeof node === 'number' ? node : node.start);
  }

  quote(text: string): string {
    return this.output.quote(text);
  }

  /** Adds a site, and returns its index. */
  site(variant: Variant, node: Node | Span, { lines = [], inputs = [], ...details }: SiteDetails = {}): number {
    const span = Array.isArray(node) ? node : spanOf(node);
    if (!this.#guards.has(this.guard)) this.#guards.set(this.guard, this.#guards.size);
    this.sites.push({
      ...(typeof variant === 'string' ? { kind: variant } : variant),
      span,
      lines: lines.length > 0 ? [...new Set(lines)] : [this.lineAt(span[0])],
      statement: this.statement,
      inputs,
      ...details,
      owner: this.fn.site,
      guard: this.#guards.get(this.guard)!,
    });
    return this.sites.length - 1;
  }

  /** Adds a site, and returns code for the first word of its steps. */
  header(variant: Variant, node: Node | Span, details: SiteDetails & { inputs: Span[][] }): string {
    const arity = Math.min(details.inputs.length, COUNTED);
    // A package's site is needed only for the words of an error, and to tell its calls from the program's.
    const isAnonymous = this.folds && details.quote === undefined && variant !== 'call';
    return isAnonymous
      ? String((Synthetic.Inside << ARITY_BITS) | arity)
      : this.output.header(this.site(variant, node, details), arity);
  }

  /** Code for the outcome of the latest site, a predicate, in a run that steers. `made` gives its step. */
  decided(made: string, outcome: string): string {
    return probe('decide', this.output.site(this.sites.length - 1), made, outcome);
  }

  /** Moves to a point of the function's flow graph. */
  enter(key: Key, statement?: Span): void {
    const region = this.fn.dependence.regionOf(key);
    this.control = region ? this.fn.regionName(region) : '0';
    this.guard = region?.predicates ?? [];
    this.statement = statement ?? this.statement;
  }

  /** Says what a point of the flow graph is: the latest site, or merely a stand-in for its own guard. */
  definePredicate(key: Key, as: 'latest site' | 'transparent'): void {
    this.#predicates.set(key, as === 'transparent' ? this.guard : this.sites.length - 1);
  }

  /** The lists of predicate sites that `Site.guard` points into. */
  guards(): number[][] {
    const expand = (guard: Guard, seen: Set<Guard>): number[] => {
      if (seen.has(guard)) return [];
      seen.add(guard);
      return guard.flatMap((key) => {
        const meaning = typeof key === 'number' ? key : (this.#predicates.get(key) ?? []);
        return typeof meaning === 'number' ? meaning : expand(meaning, seen);
      });
    };
    return [...this.#guards.keys()].map((guard) => [...new Set(expand(guard, new Set()))]);
  }

  /** Code for what the runtime has put on a value under a private symbol. */
  stampOf(value: string, key: 'SHADOW' | 'SLOTS' | 'CALLEE'): string {
    return this.options.isPortable ? 'void 0' : `${value}?.[${global(key)}]`;
  }

  /** The place that holds a variable's origin. */
  shadowOf(binding: Binding): string {
    const alias = this.#aliases.get(binding);
    if (alias !== undefined) return alias;
    const name = `${RUNTIME}s${binding.id}`;
    this.#shadows.set(binding.home, (this.#shadows.get(binding.home) ?? new Set<string>()).add(name));
    return name;
  }

  aliasShadow(binding: Binding, place: string): void {
    this.#aliases.set(binding, place);
  }

  /** Call it once everything inside `home` has been emitted. */
  shadowsIn(home: Node): string[] {
    return [...(this.#shadows.get(home) ?? [])].map((name) => `${name}=0`);
  }

  watchesOf<K extends Watched['kind']>(node: Node, kind: K): [criterion: number, Watched & { kind: K }][] {
    return (this.#watches.get(node) ?? []).filter(
      (entry): entry is [number, Watched & { kind: K }] => entry[1].kind === kind,
    );
  }
}

export type Guard = (Key | number)[];
