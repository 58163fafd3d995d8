// Copies that keep the origin of each path: a JSON round trip, and `structuredClone`.
import { Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import type { Branch } from '../../trace/notes.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { contentsOf } from '../heap/contents.ts';
import { normalKey } from '../heap/shadow.ts';
import { originOf, remove } from '../heap/slots.ts';
import {
  append,
  getPrototypeOf,
  hasOwn,
  isArray,
  isObject,
  isProxy,
  isView,
  keys,
  peekOwn,
  SafeMap,
  SafeSet,
} from '../intrinsics.ts';
import { bare1, bare2, join, syntheticHeader } from '../record/steps.ts';
import { mark, pure, type Models } from './common.ts';
import { Serialisation } from './serialisation.ts';

/** Texts whose paths are remembered, and the entries that these may add up to. The oldest go first. */
const MOST_TEXTS = 256;
const MOST_ENTRIES = 1 << 20;
const DEEPEST = 200;
const OBJECT_PROTOTYPE = Object.prototype;

export interface Serialized {
  step: StepId;
  branches: Branch[];
  size: number;
}

const serialized = new SafeMap<string, Serialized>();
let remembered = 0;

function isRecord(value: object): boolean {
  if (isProxy(value)) return false;
  const prototype = getPrototypeOf(value);
  return isArray(value) || prototype === OBJECT_PROTOTYPE || prototype === null;
}

/** The origins of all paths in a value. Anything but a plain object or array is a leaf, with its contents. */
function branchesOf(value: unknown, ancestors: SafeSet<object>): Branch[] {
  const branches: Branch[] = [];
  if (!isObject(value) || isProxy(value) || ancestors.has(value)) return branches;
  ancestors.add(value);
  const names = keys(value);
  if (isArray(value)) append(names, 'length');
  for (let i = 0; i < names.length; i++) {
    const key = normalKey(names[i]) as Branch['key'];
    const child = peekOwn(value, key);
    const descends = isObject(child) && isRecord(child) && ancestors.size < DEEPEST;
    const inner = isObject(child) && !descends ? contentsOf([child], Infinity).origin : 0;
    append(branches, {
      key,
      origin: join(originOf(value, key), inner),
      branches: descends ? branchesOf(child, ancestors) : [],
    });
  }
  ancestors.delete(value);
  return branches;
}

export function graft(call: Pick<Invocation, 'derive'>, copy: unknown, branches: Branch[]): void {
  if (!isObject(copy)) return;
  for (let i = 0; i < branches.length; i++) {
    const { key, origin } = branches[i];
    // A path that the text left out, being undefined, is missing for that reason.
    if (hasOwn(copy, key)) mark(copy, key, call.derive(origin));
    else remove(copy, key, call.derive(origin));
    graft(call, peekOwn(copy, key), branches[i].branches);
  }
}

/** From now on, this is how the text is taken to have been made. */
export function remember(text: string, made: Serialized): void {
  if (serialized.get(text) === made) return;
  remembered += made.size - (serialized.get(text)?.size ?? 0);
  serialized.set(text, made);
  serialized.forEach((entry, old) => {
    if (old === text || (serialized.size <= MOST_TEXTS && remembered <= MOST_ENTRIES)) return;
    serialized.delete(old);
    remembered -= entry.size;
  });
}

const stringify: Model = (call) => {
  // A list of keys takes the place of a replacer, so the work cannot be watched.
  if (typeof call.args[1] === 'object' && call.args[1] !== null)
    return () => call.derive(join(call.inputs, contentsOf(call.args, Infinity).origin), call.collected);
  const serialisation = new Serialisation(call);
  return (text: string | undefined) => {
    const all = join(call.originsFrom(0), serialisation.end());
    const { origin, branches } = serialisation.root!;
    if (text === undefined || !(text[0] === '{' || text[0] === '[')) return call.derive(all);
    const step = bare1(syntheticHeader(Synthetic.Serialized, 1), call.derive(origin), all);
    remember(text, { step, branches, size: serialisation.size });
    return step;
  };
};

/** What is remembered of a text that `JSON.stringify` has made. */
export const serializedAs = (text: string): Serialized | undefined => serialized.get(text);

export const carried = (text: Origin, made: StepId): StepId =>
  bare2(syntheticHeader(Synthetic.Carried, 2), 0, text, made);

/** For an object or the JSON of one: what it depends on apart from its fields, and those. */
export function pathsOf(value: unknown, origin: Origin): Omit<Branch, 'key'> | undefined {
  if (isObject(value))
    return isProxy(value) || isView(value) ? undefined : { origin, branches: branchesOf(value, new SafeSet()) };
  const known = typeof value === 'string' ? serialized.get(value) : undefined;
  return known && { origin: carried(origin, known.step), branches: known.branches };
}

const parse: Model = (call) => {
  const known =
    typeof call.args[0] === 'string' && call.args[1] === undefined ? serialized.get(call.args[0]) : undefined;
  if (known === undefined) return pure(call);
  return (copy: unknown) => {
    graft(call, copy, known.branches);
    return call.derive(carried(call.origin(0), known.step));
  };
};

export const jsonFunctions: Models = { stringify, parse };

export const clone: Model = (call) => {
  const value = call.args[0];
  if (!isObject(value) || !isRecord(value)) return pure(call);
  return (copy: unknown) => {
    graft(call, copy, branchesOf(value, new SafeSet()));
    return call.derive(call.origin(0), call.collected);
  };
};
