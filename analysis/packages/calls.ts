// The probes of a package's calls. Those among its own functions make no step, and only fill the registers.
import { ARITY_BITS, FunctionFlag, type Origin } from '../../trace/format.ts';
import { calleeOf, type Callee } from '../calls/callee.ts';
import { begin } from '../calls/dispatch.ts';
import { enterUnannounced } from '../calls/entry.ts';
import { raise } from '../calls/exceptions.ts';
import { argumentOrigins, frame, passBlanket, passList } from '../calls/invocation.ts';
import { host } from '../host.ts';
import { includes, isObject, some, type AnyFunction } from '../intrinsics.ts';
import { CALLEE } from '../natives.ts';
import { accessInProgress, takeAccess } from '../record/steps.ts';
import { Fold, isKnown, LOADING } from './fold.ts';
import { notePackage } from './names.ts';
import { access } from './values.ts';

/** These hand their arguments on, and never look at them. */
const PASSING: unknown[] = [
  Function.prototype.call,
  Function.prototype.apply,
  Function.prototype.bind,
  Array.prototype.push,
];

/** Starts a function of a package, and gives the call into the package that it works for. */
export function enterPackage(tag: number): Fold {
  const fold = frame.expected === tag ? (frame.fold ?? new Fold(frame.call, tag, [])) : foldForUnannounced(tag);
  frame.expected = 0;
  fold.running = tag;
  return (frame.fold = fold);
}

function foldForUnannounced(tag: number): Fold {
  const pending = accessInProgress();
  const own = pending !== 0 && pending === access.step ? access.fold : undefined;
  if (own === LOADING) {
    takeAccess();
    passBlanket(0, 0);
    return own;
  }
  const running = pending === 0 ? frame.invocation?.fold : undefined;
  const isUnseen = pending === 0 && frame.invocation === undefined && (tag & FunctionFlag.Conversion) === 0;
  enterUnannounced(tag);
  if ((own ?? running) !== undefined) return (own ?? running)!;
  notePackage(frame.call, tag);
  // A setter has the written value as its argument. What else it does depends only on that there was a write.
  const fold = new Fold(pending !== 0 && frame.call === pending ? -pending : frame.call, tag, []);
  // A package may have replaced a built-in that some untraced getter uses, whose result is not this one's.
  if (isUnseen && frame.call === 0) fold.formerResult = frame.result;
  return fold;
}

/** For the initialiser of a field, which is no function of its own. */
export const currentFold = (): Fold => frame.fold ?? LOADING;

/** For all callees but a plain function of a package. Returns the function to call, and leaves a token in the frame. */
// prettier-ignore
function callOut(
  fold: Fold, header: number, callee: unknown, from: Origin, receiver: unknown, self: Origin, args: unknown[], origins: Origin[],
): unknown {
  if (typeof callee !== 'function') raise(fold.outcome(from), `${host.quoteOf(header >> ARITY_BITS)} is not a function`);
  const known = calleeOf(callee as AnyFunction);
  if (known.pure && !some(args, isObject)) {
    let origin = self;
    for (let i = 0; i < origins.length; i++) origin = fold.merge(origin, origins[i]);
    frame.result = origin;
    frame.token = 0;
    return callee;
  }
  let step = fold.control;
  if (known.isFolded) fold.note(from);
  else if (fold !== LOADING) {
    // The arguments of a built-in may say where it reads or writes.
    for (let i = 0; i < args.length && known.tag === 0 && !includes(PASSING, callee); i++) fold.note(origins[i]);
    for (let i = 0; i < args.length; i++) if (!isKnown(origins[i]) && !isObject(args[i])) origins[i] = fold.choice;
    // A built-in works on its receiver, while a function of the program's is told of that by itself.
    step = fold.step(from, known.tag === 0 ? self : 0);
  }
  frame.fold = fold;
  fold.callOut(header >> ARITY_BITS);
  return begin(step, callee as AnyFunction, receiver, self, args, origins);
}

function passDirectly(fold: Fold, callee: unknown, from: Origin, self: Origin, count: number): boolean {
  const tag = (callee as { [CALLEE]?: Callee } | undefined)?.[CALLEE]?.directInPackage;
  if (!tag) return false;
  fold.note(from);
  frame.fold = fold;
  frame.expected = tag;
  frame.call = fold.control;
  frame.self = self;
  frame.count = count;
  frame.others = frame.token = 0;
  return true;
}

// prettier-ignore
export function callWith0(fold: Fold, header: number, callee: unknown, from: Origin, receiver: unknown, self: Origin): unknown {
  return passDirectly(fold, callee, from, self, 0) ? callee : callOut(fold, header, callee, from, receiver, self, [], []);
}

// prettier-ignore
export function callWith1(
  fold: Fold, header: number, callee: unknown, from: Origin, receiver: unknown, self: Origin, a: unknown, fromA: Origin,
): unknown {
  if (!passDirectly(fold, callee, from, self, 1)) return callOut(fold, header, callee, from, receiver, self, [a], [fromA]);
  argumentOrigins[0] = fromA;
  return callee;
}

// prettier-ignore
export function callWith2(
  fold: Fold, header: number, callee: unknown, from: Origin, receiver: unknown, self: Origin,
  a: unknown, fromA: Origin, b: unknown, fromB: Origin,
): unknown {
  if (!passDirectly(fold, callee, from, self, 2))
    return callOut(fold, header, callee, from, receiver, self, [a, b], [fromA, fromB]);
  argumentOrigins[0] = fromA;
  argumentOrigins[1] = fromB;
  return callee;
}

// prettier-ignore
export function callWithAll(
  fold: Fold, header: number, callee: unknown, from: Origin, receiver: unknown, self: Origin, args: unknown[], origins: Origin[],
): unknown {
  if (!passDirectly(fold, callee, from, self, 0)) return callOut(fold, header, callee, from, receiver, self, args, origins);
  passList(frame.expected, fold.control, self, origins);
  return callee;
}
