// Tells traced functions, modelled built-ins and everything else apart.
import {
  ARITY_BITS,
  Boundary,
  ENTRY_MARK,
  FIRST_GENERATED_SITE,
  FunctionFlag,
  type Origin,
} from '../../trace/format.ts';
import {
  charCodeAt,
  functionText,
  indexOf,
  isProxy,
  SafeMap,
  SafeWeakMap,
  sliceText,
  type AnyFunction,
} from '../intrinsics.ts';
import { CALLEE, STAMPS } from '../natives.ts';
import { join } from '../record/steps.ts';
import { stampCallee } from '../stamps.ts';
import type { Model, Shortcut } from './invocation.ts';

export class Callee {
  /** Of a traced function or class; else 0. */
  tag = 0;
  /** The tag to expect if a call needs nothing but the registers; else 0. */
  direct = 0;
  /** Likewise under `new`. */
  directNew = 0;
  /** Whether it is a package's. The program's calls of it need more than the registers, and a package's do not. */
  isFolded = false;
  directInPackage = 0;
  model: Model | undefined = undefined;
  /** Given only primitives, its result depends on them all and on nothing else. */
  pure = false;
  shortcut: Shortcut | undefined = undefined;
  /** For a class: whether it passes its arguments straight to its parent. */
  forwards = false;
  isClass = false;
  /** Whether it is the body of a test or a hook. */
  isTest = false;
  /** Set if it is a trap of some proxy. One that writes is given a value. */
  trap: 'reading' | 'writing' | undefined = undefined;
  /** The calls that handed this function to untraced code. */
  registered: Origin = 0;
  /** What lies behind the latest of those calls. */
  boundary: Boundary = Boundary.Untraced;
  /** Asked first when untraced code calls the function. Tells whether it has filled the registers. */
  onCalledBack: (() => boolean) | undefined = undefined;
  /** Told when the function is handed to untraced code. */
  onEscape: ((origin: Origin, boundary: Boundary) => void) | undefined = undefined;
}

const UNKNOWN = new Callee();
const SPACE = 32;
const SAFE_PROMISE: object = Promise;
const SAFE_REGEXP: object = RegExp;
const byTag = new SafeMap<number, Callee>();
const unstamped = new SafeWeakMap<object, Callee>();
let recognise: (callee: AnyFunction, isProgram: boolean) => Callee | undefined = () => undefined;

type Stamped = { [CALLEE]?: Callee };

export const calleeOf: (callee: AnyFunction) => Callee = STAMPS
  ? (callee) => (callee as Stamped)[CALLEE] ?? unstamped.get(callee) ?? classify(callee)
  : (callee) => unstamped.get(callee) ?? classify(callee);

export function define(callee: object, description: Callee): Callee {
  // Some of V8's fast paths check the shape of these.
  if (!STAMPS || callee === SAFE_PROMISE || callee === SAFE_REGEXP || isProxy(callee))
    unstamped.set(callee, description);
  else stampCallee(callee, description);
  return description;
}

/** Sets how to find the model of a function. `isProgram` tells that it is traced, and no package's. */
export function recogniseWith(recogniser: typeof recognise): void {
  recognise = recogniser;
}

/** All closures of one site share this. */
export function calleeAt(tag: number): Callee {
  let callee = byTag.get(tag);
  if (callee === undefined) {
    byTag.set(tag, (callee = new Callee()));
    callee.tag = tag;
    callee.isFolded = tag >> ARITY_BITS < FIRST_GENERATED_SITE;
    callee.directNew = tag & (FunctionFlag.Async | FunctionFlag.Generator) ? 0 : tag;
    callee[callee.isFolded ? 'directInPackage' : 'direct'] = callee.directNew;
  }
  return callee;
}

/** A regular expression would change `RegExp.$1`, which the program may be about to read. */
const isClassText = (text: string): boolean =>
  sliceText(text, 0, 5) === 'class' && (text[5] === '{' || charCodeAt(text, 5) <= SPACE);

/** A traced function's first probe names its tag, so closures cost nothing until they are called. */
function classify(callee: AnyFunction): Callee {
  if (isProxy(callee)) return define(callee, UNKNOWN);
  const text = functionText(callee);
  const at = isClassText(text) ? -1 : indexOf(text, ENTRY_MARK);
  const tag = at < 0 ? 0 : +sliceText(text, indexOf(text, '(', at) + 1, indexOf(text, ')', at));
  return define(callee, recognise(callee, tag > 0) ?? (tag ? calleeAt(tag) : UNKNOWN));
}

/** `constructorTag` is 0 for a class that declares none. */
export function defineClass(made: object, tag: number, constructorTag: number, hasFields: boolean): void {
  const callee = calleeAt(tag);
  callee.isClass = true;
  callee.forwards = constructorTag === 0;
  callee.direct = callee.directInPackage = 0;
  // Field initialisers run before the constructor, and would overwrite the registers.
  callee.directNew = hasFields ? 0 : constructorTag;
  define(made, callee);
}

/** Notes that untraced code may call `value` later, because of `origin`. */
export function escape(value: unknown, origin: Origin, boundary: Boundary): void {
  if (typeof value !== 'function') return;
  const callee = calleeOf(value as AnyFunction);
  if (callee.tag === 0) return callee.onEscape?.(origin, boundary);
  // One function of a package serves all the program's calls, which must not pile up on it.
  callee.registered = callee.isFolded ? origin : join(callee.registered, origin);
  callee.boundary = boundary;
}
