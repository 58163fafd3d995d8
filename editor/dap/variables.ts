// The scopes and the values of one stop, under the numbers by which a client asks for their parts.
import type { DebugProtocol as Protocol } from '@vscode/debugprotocol';
import type { Expression } from '../../replay/evaluate.ts';
import { isReadable, partsOf, variablesAt, type Held, type Viewpoint } from '../../replay/values.ts';
import { groupBy } from '../../support/maps.ts';
import { once } from '../../support/once.ts';
import { refuse } from '../../support/problem.ts';
import { ObjectKind } from '../../trace/format.ts';
import { keepingAt } from '../../trace/missing.ts';
import { preview } from '../../trace/preview.ts';
import { indexIn, lengthIn, type ObjectState } from '../../trace/value-reader.ts';

const SCOPES = { local: 'Local', closure: 'Closure', 'top level': 'Module' };
const OBJECT_WIDTH = 100;
/** More than a recording keeps of a string. */
const TEXT_WIDTH = 2000;
/** A client asks for the elements of a longer array a range at a time. */
const MOST_UNPAGED = 100;

function describe({ stream, now }: Viewpoint, { value }: Held): string {
  if (value !== undefined) return preview(stream.values, value, value.type === 'object' ? OBJECT_WIDTH : TEXT_WIDTH);
  return keepingAt(stream, now).isPastBudget ? '(not recorded: past the value budget)' : '(not recorded)';
}

/** For a message, where a string has no quotes and an error takes the value's place. */
export function describeResult(viewpoint: Viewpoint, expression: Expression): string {
  try {
    const { held, text } = expression.resultAt(viewpoint);
    const isWhole = held?.value?.type === 'string' && held.value.text.length === held.value.length;
    return isWhole ? (JSON.parse(describe(viewpoint, held)) as string) : (text ?? describe(viewpoint, held));
  } catch (error) {
    return `(${(error as Error).message})`;
  }
}

interface Container {
  viewpoint: Viewpoint;
  /** A scope has no `state`. */
  read(): { parts: Held[]; state?: ObjectState };
}

function remarkOn(state: ObjectState): string | undefined {
  if (!isReadable(state)) return 'its contents at this step were not recorded';
  return state.isPartial ? 'it may have more, which was not recorded' : undefined;
}

const indexOf = ({ property, isMember }: Held): number => (property && !isMember ? indexIn(property.key) : -1);

export class Variables {
  readonly #containers = new Map<number, Container>();
  #last = 0;

  /** A number is never used again, so a late request for one gets no other value. */
  clear(): void {
    this.#containers.clear();
  }

  #add(container: Container): number {
    this.#containers.set(++this.#last, container);
    return this.#last;
  }

  #containerAt(reference: number): Container {
    return this.#containers.get(reference) ?? refuse('usage', 'That value belongs to an earlier stop');
  }

  /** `more` are shown before the locals. */
  scopesAt(viewpoint: Viewpoint, more: Held[]): Protocol.Scope[] {
    const byScope = groupBy([...more, ...variablesAt(viewpoint)], ({ scope = 'local' }) => scope);
    const kinds = (['local', 'closure', 'top level'] as const).filter((kind) => byScope.has(kind));
    return (kinds.length > 0 ? kinds : (['local'] as const)).map((kind) => ({
      name: SCOPES[kind],
      presentationHint: kind === 'local' ? 'locals' : undefined,
      variablesReference: this.#add({ viewpoint, read: () => ({ parts: byScope.get(kind) ?? [] }) }),
      expensive: false,
    }));
  }

  variableOf(viewpoint: Viewpoint, held: Held): Protocol.Variable {
    const { name, path, value } = held;
    const plain: Protocol.Variable = {
      ...{ name, evaluateName: path, value: describe(viewpoint, held), variablesReference: 0 },
      type: value?.type === 'primitive' ? (value.value === null ? 'null' : typeof value.value) : value?.type,
      presentationHint: { attributes: ['readOnly'] },
    };
    const state = value?.type === 'object' ? viewpoint.stream.values.stateOf(value, 1) : undefined;
    if (state === undefined || state.kind === ObjectKind.Opaque || (state.summary ?? '') !== '') return plain;
    const length = state.kind === ObjectKind.Array && isReadable(state) ? lengthIn(state.entries) : 0;
    return {
      ...plain,
      variablesReference: this.#add({ viewpoint, read: once(() => partsOf(viewpoint, held)!) }),
      ...(length > MOST_UNPAGED && length < Infinity && { indexedVariables: length, namedVariables: 1 }),
    };
  }

  partsOf({ variablesReference, filter, start = 0, count }: Protocol.VariablesArguments): Protocol.Variable[] {
    const { viewpoint, read } = this.#containerAt(variablesReference);
    const { parts, state } = read();
    const remark = state && remarkOn(state);
    const end = count ? start + count : Infinity;
    const chosen =
      filter === 'indexed'
        ? parts.filter((part) => indexOf(part) >= start && indexOf(part) < end)
        : parts.filter((part) => filter !== 'named' || indexOf(part) < 0).slice(start, end);
    const note =
      remark !== undefined && filter !== 'indexed' ? [{ name: '…', value: remark, variablesReference: 0 }] : [];
    return [...chosen.map((held) => this.variableOf(viewpoint, held)), ...note];
  }

  partNamed(reference: number, name: string): { viewpoint: Viewpoint; held?: Held } {
    const { viewpoint, read } = this.#containerAt(reference);
    return { viewpoint, held: read().parts.find((part) => part.name === name) };
  }
}
