// The caller's side of a call.
import { ARITY_BITS, FunctionFlag, type Origin, type StepId } from '../../trace/format.ts';
import { shadowOf } from '../heap/shadow.ts';
import { clobber } from '../heap/slots.ts';
import { host } from '../host.ts';
import { append, getPrototypeOf, isProxy, type AnyFunction } from '../intrinsics.ts';
import { keepOutOfLine } from '../natives.ts';
import { tokenOfCallback, callPackage } from '../packages/border.ts';
import { LOADING } from '../packages/fold.ts';
import { bare1, join, settle } from '../record/steps.ts';
import { approximate } from './approximate.ts';
import { assertionModel } from './assertions.ts';
import { calleeOf, type Callee } from './callee.ts';
import { isConstructor } from './constructors.ts';
import { Coroutine } from './coroutine.ts';
import { raise } from './exceptions.ts';
import { frame, Invocation, noteCaller, passList, type Finish, type Model, type Token } from './invocation.ts';
import { sinkModel } from './sinks.ts';

const fallbacks: Model[] = [];

/** Adds a model that is offered each call which has no other. */
export function fallBackOn(model: Model): void {
  append(fallbacks, model);
}

const fallback: Model = (call) => {
  let finish: Finish | undefined;
  for (let i = 0; i < fallbacks.length && finish === undefined; i++) finish = fallbacks[i](call);
  return finish;
};

function start(call: Invocation, finish: Finish | undefined): AnyFunction {
  call.finish = finish ?? (call.fold === LOADING ? () => 0 : approximate(call));
  frame.token = call;
  return call.target;
}

/** Fills the registers for a traced function, and gives its token. */
function prepare({ tag, directNew }: Callee, step: StepId, self: Origin, origins: Origin[]): Token {
  if (directNew !== 0) {
    passList(tag, step, self, origins);
    return 0;
  }
  const coroutine = new Coroutine(tag, step, self, origins);
  coroutine.prepare();
  return coroutine;
}

const intoPackage: Model = (call) => {
  const known = calleeOf(call.callee);
  return callPackage(call, known.tag, () => {
    const token = prepare(known, call.step, call.self, call.origins);
    return (result) => done(token, result);
  });
};

/** The caller is a package if `frame.fold` is set. */
export function begin(
  given: StepId,
  callee: AnyFunction,
  receiver: unknown,
  self: Origin,
  args: unknown[],
  origins: Origin[],
): AnyFunction {
  const known = calleeOf(callee);
  const { fold } = frame;
  const step = fold === undefined ? given : fold.stepInto(callee, given, known.tag !== 0 && !known.isFolded);
  const isTraced = known.tag !== 0 && !known.isClass;
  if (isTraced && (fold !== undefined || !known.isFolded)) {
    const token = prepare(known, step, self, origins);
    if (known.isFolded) fold!.note(step);
    frame.token = fold === undefined || known.isFolded ? token : tokenOfCallback(fold, token);
    return callee;
  }
  const call = (frame.invocation = new Invocation(step, callee, receiver, self, args, origins, false));
  return start(
    call,
    (known.model ?? assertionModel(receiver) ?? (isTraced ? intoPackage : (sinkModel(receiver) ?? fallback)))?.(call),
  );
}

const makeDone =
  (registers: typeof frame, settled: typeof settle, finished: typeof finish) =>
  (token: Token | undefined, result: unknown): Origin => {
    if (token === undefined) return registers.result;
    return typeof token === 'number' && token > 0 ? settled(token, result) : finished(token, result);
  };

export const done = makeDone(frame, settle, finish);

function finish(token: Token, result: unknown): Origin {
  if (typeof token !== 'number') return token.done(result);
  if (token === 0) return frame.result;
  // A constructor that returns a value may have replaced `this`.
  return settle(frame.result > 0 ? join(-token, frame.result) : -token, result);
}

function refuse(header: number, step: StepId, what: string): never {
  return raise(step, `${host.quoteOf(header >> ARITY_BITS)} is not a ${what}`);
}

/** For a call of the program's. Gives the token, and leaves the function to call in the frame. */
// prettier-ignore
export function beginChecked(
  step: StepId, header: number, callee: unknown, receiver: unknown, self: Origin, args: unknown[], origins: Origin[],
): Token {
  if (typeof callee !== 'function') refuse(header, step, 'function');
  frame.fold = undefined;
  frame.target = begin(step, callee as AnyFunction, receiver, self, args, origins);
  return frame.token;
}

keepOutOfLine(beginChecked, finish, create);

/** The first constructor, from `callee` upwards, that has code of its own. */
function receiverOfArguments(callee: AnyFunction): Callee | undefined {
  for (let current: unknown = callee; typeof current === 'function'; current = getPrototypeOf(current)) {
    const known = calleeOf(current as AnyFunction);
    if (!known.forwards) return isConstructor(current) ? known : undefined;
  }
  return undefined;
}

function beginClass(call: Invocation, isSuper: boolean): AnyFunction {
  const known = receiverOfArguments(call.callee);
  frame.invocation = call;
  if (known !== undefined && known.tag === 0) {
    const modelled = known.model?.(call);
    // The arguments of `super` cannot be replaced.
    return start(call, isSuper && call.target !== call.callee ? undefined : modelled);
  }
  const { step, origins } = call;
  call.onEnter = () => passList(0, step, step, origins);
  const built: Finish = () => (known !== undefined && frame.result > step ? join(step, frame.result) : step);
  return start(call, known?.isFolded && call.fold === undefined ? callPackage(call, known.tag, () => built) : built);
}

export function beginNew(step: StepId, callee: AnyFunction, args: unknown[], origins: Origin[]): AnyFunction {
  const { directNew, isFolded } = calleeOf(callee);
  if (directNew === 0 || (isFolded && frame.fold === undefined))
    return beginClass(new Invocation(step, callee, undefined, 0, args, origins, true), false);
  passList(directNew, step, step, origins);
  frame.token = -step;
  return callee;
}

// prettier-ignore
export function create(
  header: number, control: Origin, f: unknown, from: Origin, args: unknown[], origins: Origin[],
): unknown {
  noteCaller(header);
  const step = bare1(header, control, from);
  const certain = typeof f === 'function' && calleeOf(f as AnyFunction).tag & FunctionFlag.Constructor;
  if (!certain && !isConstructor(f)) refuse(header, step, 'constructor');
  return beginNew(step, f as AnyFunction, args, origins);
}

/** `super(...)` in the class tagged `tag`, which is `newTarget` or one of its ancestors. Returns the token. */
// prettier-ignore
export function callSuper(
  header: number, control: Origin, tag: number, newTarget: AnyFunction, args: unknown[], origins: Origin[],
): Token {
  noteCaller(header);
  const step = bare1(header, control, 0);
  let own: unknown = newTarget;
  while (typeof own === 'function' && !isProxy(own) && calleeOf(own as AnyFunction).tag !== tag) {
    own = getPrototypeOf(own);
  }
  const parent = typeof own === 'function' && !isProxy(own) ? getPrototypeOf(own) : undefined;
  const call = new Invocation(step, parent as AnyFunction, undefined, 0, args, origins, true);
  if (typeof parent === 'function') beginClass(call, true);
  else start((frame.invocation = call), undefined);
  const built = call.finish!;
  // The origin of `this` is fixed already, so what an untraced parent makes of its arguments goes on the object.
  if (call.onEnter === undefined && args.length > 0) {
    call.finish = (object: object) => {
      const origin = built(object as never);
      const shadow = shadowOf(object);
      clobber(shadow, call.derive(origin, shadow.clobber));
      return origin;
    };
  }
  return call;
}
