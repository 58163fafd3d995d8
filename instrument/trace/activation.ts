// The locals that instrumenting adds to one function. Their names carry its depth, so inner functions hide none.
import { RUNTIME } from '../../trace/format.ts';
import type { Node } from '../ast.ts';
import { ControlDependence, type Key, type Region } from '../control/dependence.ts';

class Pool {
  readonly #prefix: string;
  used = 0;
  #most = 0;

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  take(): string {
    this.#most = Math.max(this.#most, ++this.used);
    return `${this.#prefix}${this.used}`;
  }

  owns(code: string): boolean {
    return code.startsWith(this.#prefix) && /^\d+$/.test(code.slice(this.#prefix.length));
  }

  get names(): string[] {
    return Array.from({ length: this.#most }, (_, i) => `${this.#prefix}${i + 1}`);
  }
}

export interface JumpTarget {
  labels: string[];
  /** Where `break` has to go instead, if the loop is followed by a step of its own. */
  exit?: string;
}

export class Activation {
  readonly dependence: ControlDependence;
  readonly outer: Activation | undefined;
  /** An index into the file's sites. */
  site: number | undefined;
  /** Code for its tag. */
  tag = '0';
  /** Whether `this` is that of the outer function. */
  isArrow = false;
  isConversion = false;
  /** Whether the code that is being emitted is too rarely run for its speed to matter, as is a module's outside loops. */
  isCold = false;
  /** Code to run once `super()` has returned. */
  afterSuper: string[] = [];
  /** The tag of the class whose constructor this is. */
  classTag = '0';
  readonly jumps: JumpTarget[] = [];
  readonly #prefix: string;
  readonly #depth: number;
  readonly #values: Pool;
  readonly #origins: Pool;
  readonly #locals = new Set<string>();

  constructor(body: Node[], outer?: Activation) {
    this.dependence = new ControlDependence(body);
    this.outer = outer;
    this.site = outer?.site;
    this.#depth = outer === undefined ? 0 : outer.#depth + 1;
    this.#prefix = `${RUNTIME}${this.#depth}`;
    this.#values = new Pool(`${this.#prefix}v`);
    this.#origins = new Pool(`${this.#prefix}d`);
  }

  /** A temporary for a value. */
  value(): string {
    return this.#values.take();
  }

  /** A temporary for an origin. */
  origin(): string {
    return this.#origins.take();
  }

  isTemporary(code: string): boolean {
    return this.#values.owns(code) || this.#origins.owns(code);
  }

  /** Frees the temporaries that `emit` takes, which keeps stack frames small. */
  scoped<T>(emit: () => T): T {
    const values = this.#values.used;
    const origins = this.#origins.used;
    const result = emit();
    this.#values.used = values;
    this.#origins.used = origins;
    return result;
  }

  /** A name that is not a variable: a label, or a parameter. */
  name(role: string): string {
    return `${this.#prefix}${role}`;
  }

  /** A variable that lasts for the whole call. */
  local(role: string): string {
    this.#locals.add(this.name(role));
    return this.name(role);
  }

  has(role: string): boolean {
    return this.#locals.has(this.name(role));
  }

  get coroutine(): string {
    return this.local('co');
  }

  /** The function that gives `this` its meaning here. */
  get method(): Activation {
    return this.isArrow ? this.outer!.method : this;
  }

  regionName(region: Region): string {
    return this.name(`c${region.index}`);
  }

  get regionNames(): string[] {
    return this.dependence.regions.map((region) => this.regionName(region));
  }

  /** Makes `step` the latest evaluation of a predicate. */
  govern(predicate: Key, step: string): string {
    return [...this.dependence.governedBy(predicate).map((region) => this.regionName(region)), step].join('=');
  }

  /** Call it once the function has been emitted. */
  declarators(): string[] {
    return [
      ...this.regionNames.map((name) => `${name}=0`),
      ...this.#locals,
      ...this.#values.names,
      ...this.#origins.names,
    ];
  }
}
