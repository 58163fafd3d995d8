// The probe before a call of the program's. It makes the steps of the last `relayed` arguments unless they are elided,
// and that of the call. It gives nothing if the callee is a traced function, whose registers it has filled. Else it
// gives a token, and leaves the function to call in the frame.
import { ARITY_BITS, ARITY_MASK, type Origin, type StepId } from '../../trace/format.ts';
import { append, type AnyFunction } from '../intrinsics.ts';
import type { Log } from '../record/appenders.ts';
import { callStep, derive, log, relay } from '../record/steps.ts';
import { values } from '../record/values.ts';
import { calleeOf, type Callee } from './callee.ts';
import { beginChecked } from './dispatch.ts';
import { argumentOrigins, frame, pass, type Token } from './invocation.ts';

type Known = Callee | undefined;

const isPrimitive = (value: unknown): boolean => typeof value !== 'object' && typeof value !== 'function';

const CALL = Function.prototype.call;

/** Fills the registers for `f.call(self, …)` as for a direct call of `f`. */
function passOn(tag: number, step: StepId, count: number): void {
  pass(tag, step, argumentOrigins[0], count - 1);
  for (let i = 1; i < count; i++) argumentOrigins[i - 1] = argumentOrigins[i];
}

/** For all that is not a direct call with elided arguments. Their origins are in the registers. */
// prettier-ignore
function callSlowly(
  header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
  relayed: number, count: number, a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown, f?: unknown,
): Token | void {
  const passed = argumentOrigins;
  for (let i = count - relayed; i < count && !log.relays; i++) {
    // The sites of these arguments come just before that of their call, and each has one input.
    const own = ((header & ~ARITY_MASK) - ((count - i) << ARITY_BITS)) | 1;
    passed[i] = relay(own, control, i === 0 ? a : i === 1 ? b : i === 2 ? c : i === 3 ? d : i === 4 ? e : f, passed[i]);
  }
  const step = callStep(header, control, from, self);
  if (known !== undefined) {
    if (known.direct !== 0) return pass(known.direct, step, self, count);
    frame.target = callee;
    if (known.pure && count <= 2 && isPrimitive(a) && isPrimitive(b))
      return derive(step, count < 1 ? 0 : passed[0], count < 2 ? 0 : passed[1]);
    const token = count === 1 && known.shortcut !== undefined ? known.shortcut(step, receiver, passed[0], a) : 0;
    if (token !== 0) return token;
    // While values are kept, the model also records the result for the outer call.
    if (callee === CALL && count > 0 && typeof receiver === 'function' && !values.recording) {
      const inner = calleeOf(receiver as AnyFunction);
      if (inner.direct !== 0) return passOn(inner.direct, step, count);
      const result = count === 2 && inner.shortcut !== undefined ? inner.shortcut(step, a, passed[1], b) : 0;
      if (result !== 0) return result;
    }
  }
  if (count === 0) return beginChecked(step, header, callee, receiver, self, [], []);
  if (count === 1) return beginChecked(step, header, callee, receiver, self, [a], [passed[0]]);
  const args = [a, b];
  const origins = [passed[0], passed[1]];
  for (let i = 2; i < count; i++) {
    append(args, i === 2 ? c : i === 3 ? d : i === 4 ? e : f);
    append(origins, passed[i]);
  }
  return beginChecked(step, header, callee, receiver, self, args, origins);
}

/**
 * One for each small number of arguments, so that the common calls allocate nothing. They compare `relays` with `false`,
 * as V8 compiles `!` for a value of any type. See `makeAppenders` for the parameters.
 */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it would repeat each signature
function makeCallProbes(
  registers: typeof frame,
  passed: Int32Array,
  log: Log,
  step: typeof callStep,
  slowly: typeof callSlowly,
) {
  // prettier-ignore
  function call0(
    header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
  ): Token | void {
    if (known === undefined || known.direct === 0)
      return slowly(header, control, from, self, callee, known, receiver, 0, 0);
    registers.call = step(header, control, from, self);
    registers.expected = known.direct;
    registers.self = self;
    registers.count = 0;
    registers.others = 0;
  }

  // prettier-ignore
  function call1(
    header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
    relayed: number, a: unknown, fromA: Origin,
  ): Token | void {
    passed[0] = fromA | 0;
    if (known === undefined || known.direct === 0 || log.relays === false)
      return slowly(header, control, from, self, callee, known, receiver, relayed, 1, a);
    registers.call = step(header, control, from, self);
    registers.expected = known.direct;
    registers.self = self;
    registers.count = 1;
    registers.others = 0;
  }

  // prettier-ignore
  function call2(
    header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
    relayed: number, a: unknown, fromA: Origin, b: unknown, fromB: Origin,
  ): Token | void {
    passed[0] = fromA | 0;
    passed[1] = fromB | 0;
    if (known === undefined || known.direct === 0 || log.relays === false)
      return slowly(header, control, from, self, callee, known, receiver, relayed, 2, a, b);
    registers.call = step(header, control, from, self);
    registers.expected = known.direct;
    registers.self = self;
    registers.count = 2;
    registers.others = 0;
  }

  // prettier-ignore
  function call3(
    header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
    relayed: number, a: unknown, fromA: Origin, b: unknown, fromB: Origin, c: unknown, fromC: Origin,
  ): Token | void {
    passed[0] = fromA | 0;
    passed[1] = fromB | 0;
    passed[2] = fromC | 0;
    if (known === undefined || known.direct === 0 || log.relays === false)
      return slowly(header, control, from, self, callee, known, receiver, relayed, 3, a, b, c);
    registers.call = step(header, control, from, self);
    registers.expected = known.direct;
    registers.self = self;
    registers.count = 3;
    registers.others = 0;
  }

  /** For four to six arguments. */
  // prettier-ignore
  function call6(
    header: number, control: Origin, from: Origin, self: Origin, callee: unknown, known: Known, receiver: unknown,
    relayed: number, count: number,
    a: unknown, fromA: Origin, b: unknown, fromB: Origin, c: unknown, fromC: Origin,
    d: unknown, fromD: Origin, e?: unknown, fromE: Origin = 0, f?: unknown, fromF: Origin = 0,
  ): Token | void {
    passed[0] = fromA | 0;
    passed[1] = fromB | 0;
    passed[2] = fromC | 0;
    passed[3] = fromD | 0;
    passed[4] = fromE | 0;
    passed[5] = fromF | 0;
    if (known === undefined || known.direct === 0 || log.relays === false)
      return slowly(header, control, from, self, callee, known, receiver, relayed, count, a, b, c, d, e, f);
    registers.call = step(header, control, from, self);
    registers.expected = known.direct;
    registers.self = self;
    registers.count = count;
    registers.others = 0;
  }

  return { call0, call1, call2, call3, call6 };
}

export const { call0, call1, call2, call3, call6 } = makeCallProbes(frame, argumentOrigins, log, callStep, callSlowly);

/** For more arguments than that, or some that are spread. */
// prettier-ignore
export function callN(
  header: number, control: Origin, from: Origin, self: Origin, callee: unknown, receiver: unknown,
  args: unknown[], origins: Origin[],
): Token {
  return beginChecked(callStep(header, control, from, self), header, callee, receiver, self, args, origins);
}
