// The callee's side of a call.
import { ARITY_BITS, Boundary, FunctionFlag, presenceOf, type Origin } from '../../trace/format.ts';
import { shadowOf } from '../heap/shadow.ts';
import { setElement } from '../heap/slots.ts';
import { keepOutOfLine } from '../natives.ts';
import { entered, FUNCTION_MASK, functions, SETTLED } from '../record/renewal.ts';
import {
  derive,
  eliding,
  governed,
  guess,
  join,
  lastStep,
  relayAsStep,
  setImplicit,
  takeAccess,
} from '../record/steps.ts';
import { calleeAt } from './callee.ts';
import { argumentOrigin, argumentOrigins, frame, passBlanket } from './invocation.ts';
import { passToTrap } from './traps.ts';

/** The conversion that is starting, if the engine called it: what was pending for the step that needs it. */
let pending: Origin | undefined;

keepOutOfLine(enterUnannounced);

/** See `makeAppenders` for the parameters. */
// prettier-ignore
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it would repeat each signature
function makeEntryProbes(
  registers: typeof frame, passed: Int32Array, elides: typeof eliding, asStep: typeof relayAsStep,
  states: Uint8Array, siteShift: number, siteMask: number, settled: number,
) {
  /** Starts a function, and returns the step that governs its body. */
  function enter(tag: number): Origin {
    if (registers.expected !== tag) enterUnannounced(tag);
    registers.expected = 0;
    if (states[(tag >> siteShift) & siteMask] !== settled) entered(tag >> siteShift);
    return registers.call;
  }

  /** For a parameter that is never assigned. */
  function parameter(header: number, control: Origin, value: unknown, index: number): Origin {
    const origin = index < registers.count ? passed[index] : registers.others;
    return elides.reads === 0 ? asStep(header, control, value, origin) | 0 : origin;
  }

  return { enter, parameter };
}

// prettier-ignore
export const { enter, parameter } = makeEntryProbes(
  frame, argumentOrigins, eliding, relayAsStep, functions, ARITY_BITS, FUNCTION_MASK, SETTLED,
);

export function enterUnannounced(tag: number): void {
  frame.coroutine = undefined;
  // A getter, a setter or a proxy's trap.
  const access = takeAccess();
  const { registered, boundary, isTest, trap, onCalledBack } = calleeAt(tag);
  if (access !== 0) {
    const address = presenceOf(access);
    if (trap !== undefined) return passToTrap(address, address, trap === 'writing' ? access : address);
    passBlanket(access, access);
    frame.self = address;
    return;
  }
  const { invocation } = frame;
  if (tag & FunctionFlag.Conversion) pending = setImplicit(0);
  invocation?.noteEntry();
  if (onCalledBack?.()) return;
  if (isTest) passBlanket(registered, 0);
  else if (invocation?.onEnter !== undefined) invocation.onEnter(tag);
  else if (invocation !== undefined && trap === 'reading') passToTrap(invocation.step, invocation.inputs);
  else if (invocation !== undefined) {
    const { contents, step } = invocation;
    passBlanket(join(step, registered), join(contents, registered));
  } else if (registered !== 0) passBlanket(registered, guess(boundary, registered));
  else if (tag & FunctionFlag.Conversion) passBlanket(presenceOf(lastStep()), 0);
  else passBlanket(0, guess(Boundary.Caller, 0));
}

/** For `valueOf`, `toString` and the like, just after `enter`: what to hand to `converted`. */
export function converting(): Origin | undefined {
  const taken = pending;
  pending = undefined;
  return taken;
}

/** If the engine called the conversion, no traced caller takes its result: the next step does. */
export function converted(taken: Origin | undefined): void {
  if (taken !== undefined) setImplicit(join(taken, frame.result));
}

/** Gives origins to the elements of a rest parameter, or of `arguments`, and returns them. */
export function collect(list: ArrayLike<unknown>, first: number): Origin[] {
  const shadow = shadowOf(list);
  shadow.elements = [];
  for (let i = 0; i < list.length; i++) setElement(shadow, i, argumentOrigin(first + i));
  shadow.properties.length = derive(frame.call, frame.others);
  return shadow.elements;
}

/** Ends a function that gives no value. */
export function leave(control: Origin): void {
  frame.result = -governed(control);
}

/** The step that governs the initialisers of an instance's fields. */
export function constructing(): Origin {
  return frame.invocation?.step ?? 0;
}
