// The variables that the code at a step can name, each with its last write.
import { countUpTo } from '../../support/sorted.ts';
import type { StepId } from '../format.ts';
import type { StepsBySite } from '../steps-by-site.ts';
import type { Trace } from '../trace.ts';
import type { Value } from '../value-reader.ts';
import type { Calls } from './calls.ts';
import { Closures } from './closures.ts';
import type { Declaration, Scope, ScopeFacts } from './scopes.ts';

export interface Variable {
  name: string;
  /** Nothing if it was not recorded. */
  value: Value | undefined;
  /** Its last write. */
  step: StepId;
  scope: 'local' | 'closure' | 'top level';
}

/** A source map may lead to the keyword before a name. */
const NAME = /^(?!(?:const|let|var|for|function|export|import)\b)[\p{ID_Continue}$]+/u;

export class Variables {
  readonly #sites: Trace['sites'];
  readonly #facts: ScopeFacts;
  readonly #calls: Calls;
  readonly #steps: StepsBySite;
  readonly #closures: Closures;
  readonly #valuesEnd: StepId;

  constructor(trace: Trace, facts: ScopeFacts, calls: Calls, steps: StepsBySite) {
    this.#sites = trace.sites;
    this.#facts = facts;
    this.#calls = calls;
    this.#steps = steps;
    this.#closures = new Closures(trace, facts, calls, this.#steps);
    this.#valuesEnd = calls.stream.notesOf('values-end').at(0)?.step ?? Infinity;
  }

  at(step: StepId, now: StepId, only?: string): Variable[] {
    const { scopes, variables, sites } = this.#facts;
    const { stream } = this.#calls;
    const innermost = sites[stream.siteOf(step)]?.scope;
    const found = new Map<string, Variable>();
    const hidden = new Set<string>();
    for (let id = innermost; id !== undefined; id = scopes[id].parent) {
      const scope = scopes[id];
      const kind =
        scope.parent === undefined ? 'top level' : scope.body === scopes[innermost!].body ? 'local' : 'closure';
      // Only a write tells what a variable is called in the source of a built file.
      const isBuilt = this.#sites[stream.siteOf(step)]!.asRun !== undefined;
      const wanted = scope.variables.filter((each) => only === undefined || isBuilt || variables[each].name === only);
      if (wanted.length === 0) continue;
      const lastWriteOf = this.#writesIn(scope, this.#closures.pointIn(scope, step), now);
      for (const variable of wanted.map((each) => variables[each])) {
        const write = hidden.has(variable.name) ? 0 : lastWriteOf(variable);
        hidden.add(variable.name);
        const name = write === 0 ? undefined : this.#nameAt(write, variable);
        if (name !== undefined && !found.has(name) && name === (only ?? name))
          found.set(name, { name, value: this.#valueOf(write, now), step: write, scope: kind });
      }
    }
    return [...found.values()];
  }

  isShared(one: StepId, other: StepId, writer: number): boolean {
    const { scopes, variables, sites } = this.#facts;
    const variable = variables[sites[writer]?.writes ?? -1] as Declaration | undefined;
    let id = sites[this.#calls.stream.siteOf(one)]?.scope;
    while (id !== undefined && !scopes[id].variables.some((each) => variables[each].name === variable?.name))
      id = scopes[id].parent;
    if (id === undefined || id !== variable?.scope) return false;
    const scope = scopes[id];
    const [first, second] = [one, other].map((step) => this.#closures.pointIn(scope, step));
    if (first === 0 || second === 0 || this.#calls.frameOf(first) !== this.#calls.frameOf(second)) return false;
    return this.#closures.roundAt(scope, first)[0] === this.#closures.roundAt(scope, second)[0];
  }

  /** As the source has it, if a compiler has renamed it; nothing if the compiler has made it up. */
  #nameAt(write: StepId, { name }: Declaration): string | undefined {
    const { site, file } = this.#sites[this.#calls.stream.siteOf(write)]!;
    return site.isMadeUp ? undefined : (NAME.exec(file.quote(site.target!, 200))?.[0] ?? name);
  }

  #valueOf(write: StepId, now: StepId): Value | undefined {
    const { values } = this.#calls.stream;
    const value = values.valueOf(write);
    // An object may have changed since the values ended.
    return value === undefined || (value.type === 'object' && now > this.#valuesEnd)
      ? undefined
      : values.asOf(value, now);
  }

  /** Finds the last write to a variable in the run of its scope that `point` names; 0 if it has none that is certain. */
  #writesIn(scope: Scope, point: StepId, now: StepId): (variable: Declaration) => StepId {
    if (point === 0 || scope.variables.length === 0) return () => 0;
    const [calls, closures] = [this.#calls, this.#closures];
    const frame = calls.frameOf(point);
    const [round, end] = closures.roundAt(scope, point);
    const [start] = scope.isCopied ? closures.roundAt(this.#facts.scopes[scope.parent!], point) : [round];
    const gap = calls.gaps[countUpTo(calls.gaps, now) - 1] ?? 0;
    return ({ writers, isConstant }) => {
      let [last, isCertain] = [start - 1, false];
      for (const site of writers) {
        const steps = this.#steps.of(site);
        const latest = this.#facts.sites[site]?.advances ? Math.min(point, now) : now;
        for (let i = countUpTo(steps, latest) - 1; i >= 0 && steps[i] > last; i--) {
          const at = closures.pointIn(scope, steps[i]);
          // What a closure of an earlier round writes after the copy was made stays in that round.
          const isOurs = calls.frameOf(at) === frame && at < end && at >= (steps[i] > round ? round : start);
          if (isOurs || at === 0 || calls.mayBeSame(calls.frameOf(at), frame)) [last, isCertain] = [steps[i], isOurs];
        }
      }
      return isCertain && (last > gap || (isConstant && scope.rounds.length === 0)) ? last : 0;
    };
  }
}
