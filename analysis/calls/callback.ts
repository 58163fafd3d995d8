import type { Origin, StepId } from '../../trace/format.ts';
import { apply, type AnyFunction } from '../intrinsics.ts';
import type { Fold } from '../packages/fold.ts';
import { join } from '../record/steps.ts';
import { calleeOf } from './callee.ts';
import { begin, done } from './dispatch.ts';
import { argumentOrigins, frame, pass, type Invocation } from './invocation.ts';

/** Calls a function for the program, as its own code would, or with `fold` as a package would. The origin of its result is left in the frame. */
export function callTraced(
  step: StepId,
  callee: AnyFunction,
  receiver: unknown,
  self: Origin,
  args: unknown[],
  origins: Origin[],
  fold?: Fold,
): unknown {
  frame.fold = fold;
  const target = begin(step, callee, receiver, self, args, origins);
  const { token } = frame;
  const result: unknown = apply(target, receiver, args);
  frame.result = done(token, result);
  return result;
}

/** A function that the program gave to a modelled built-in. */
export class Callback {
  readonly #callee: AnyFunction;
  readonly #direct: number;
  readonly #self: Origin;
  readonly #fold: Fold | undefined;
  /** What governs its body: the call of the built-in, and how the function was chosen. */
  control: StepId;

  constructor(call: Invocation, index: number, self: Origin = 0) {
    this.#callee = call.args[index] as AnyFunction;
    this.#fold = call.fold;
    this.#direct = call.fold === undefined ? calleeOf(this.#callee).direct : 0;
    this.#self = self;
    this.control = call.derive(call.origin(index));
  }

  /** Takes the origins of up to four arguments. The origin of the result is left in the frame. */
  run(receiver: unknown, args: unknown[], a: Origin, b: Origin = 0, c: Origin = 0, d: Origin = 0): unknown {
    if (this.#direct === 0) {
      const origins = [a, b, c, d];
      origins.length = args.length;
      return this.runWith(receiver, args, origins);
    }
    pass(this.#direct, this.control, this.#self, args.length < 4 ? args.length : 4);
    argumentOrigins[0] = a;
    argumentOrigins[1] = b;
    argumentOrigins[2] = c;
    argumentOrigins[3] = d;
    return apply(this.#callee, receiver, args);
  }

  /** As `run`, without an array: a sort calls it very often. */
  compare(x: unknown, y: unknown, a: Origin, b: Origin): unknown {
    if (this.#direct === 0) return this.runWith(undefined, [x, y], [a, b]);
    pass(this.#direct, this.control, 0, 2);
    argumentOrigins[0] = a;
    argumentOrigins[1] = b;
    const callee = this.#callee;
    return callee(x, y);
  }

  runWith(receiver: unknown, args: unknown[], origins: Origin[]): unknown {
    return callTraced(this.control, this.#callee, receiver, this.#self, args, origins, this.#fold);
  }

  /** Adds to what governs its body. */
  govern(origin: Origin): void {
    this.control = join(this.control, origin);
  }
}
