// The functions that append a step to the buffer. This is the hottest code of a traced run, hence one tiny function for
// each arity and a single comparison that stands for everything rare: a full buffer, values to keep, an implicit call's
// result. Each `| 0` tells V8 that an origin is a small integer; without it, every store converts through a double.
//
// All that they use is a parameter of the function that makes them. V8 takes those for constants, while it checks a
// module's variable at each use, and the checks would be much of the code that it inlines into the program's.
import type { Origin, StepId } from '../../trace/format.ts';

export interface Log {
  at: number;
  /** The id of the buffer's first word. */
  base: number;
  /** Steps that start before this need no attention; 0 while every step does. */
  limit: number;
  /** The result of a getter or conversion that the next step has used. */
  implicit: Origin;
  /** Whether arguments make no steps. */
  relays: boolean;
  /** The read or write in progress: a getter or setter that starts now belongs to it. */
  access: StepId;
}

/** Masking an index with `range` changes nothing, but tells V8 that it is small. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it would repeat each signature
export function makeAppenders(
  words: Int32Array,
  range: number,
  log: Log,
  attend: (step: StepId, value: unknown) => StepId,
  spillAfter: (step: StepId) => StepId,
  settleSlowly: (step: StepId, value: unknown) => StepId,
  relayAsStep: (header: number, control: Origin, value: unknown, a: Origin) => StepId,
) {
  function step0(header: number, control: Origin, value: unknown): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    log.at = at + 2;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  function step1(header: number, control: Origin, value: unknown, a: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    log.at = at + 3;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  function step2(header: number, control: Origin, value: unknown, a: Origin, b: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    log.at = at + 4;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  function step3(header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    words[at + 4] = c | 0;
    log.at = at + 5;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  // prettier-ignore
  function step6(
    header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin, d: Origin, e: Origin, f: Origin,
  ): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    words[at + 4] = c | 0;
    words[at + 5] = d | 0;
    words[at + 6] = e | 0;
    words[at + 7] = f | 0;
    // It also serves for four and five inputs.
    log.at = at + 2 + (header & 7);
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  /** For seven to twelve inputs. */
  // prettier-ignore
  function step12(
    header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin, d: Origin, e: Origin, f: Origin,
    g: Origin, h: Origin, i: Origin, j: Origin, k: Origin, l: Origin,
  ): StepId {
    const at = log.at & range;
    words[at] = header | 0; words[at + 1] = control | 0;
    words[at + 2] = a | 0; words[at + 3] = b | 0; words[at + 4] = c | 0; words[at + 5] = d | 0;
    words[at + 6] = e | 0; words[at + 7] = f | 0; words[at + 8] = g | 0; words[at + 9] = h | 0;
    words[at + 10] = i | 0; words[at + 11] = j | 0; words[at + 12] = k | 0; words[at + 13] = l | 0;
    log.at = at + 2 + (header & 15);
    const step = (log.base + at) | 0;
    return at < log.limit ? step : attend(step, value) | 0;
  }

  /**
   * A step whose value is not known yet, or that has none. It needs only the capacity checked, but with the same limit
   * V8 sees the rare path early, and does not have to compile its callers again.
   */
  function bare1(header: number, control: Origin, a: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    log.at = at + 3;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : spillAfter(step) | 0;
  }

  function bare2(header: number, control: Origin, a: Origin, b: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    log.at = at + 4;
    const step = (log.base + at) | 0;
    return at < log.limit ? step : spillAfter(step) | 0;
  }

  /** A call. Its header says how many of the two inputs it has, as most calls need neither. */
  function callStep(header: number, control: Origin, from: Origin, self: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = from | 0;
    words[at + 3] = self | 0;
    log.at = at + 2 + (header & 3);
    const step = (log.base + at) | 0;
    return at < log.limit ? step : spillAfter(step) | 0;
  }

  /** A bare step that begins an access. */
  function access2(header: number, control: Origin, a: Origin, b: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    log.at = at + 4;
    const step = (log.access = (log.base + at) | 0);
    return at < log.limit ? step : spillAfter(step) | 0;
  }

  function access3(header: number, control: Origin, a: Origin, b: Origin, c: Origin): StepId {
    const at = log.at & range;
    words[at] = header | 0;
    words[at + 1] = control | 0;
    words[at + 2] = a | 0;
    words[at + 3] = b | 0;
    words[at + 4] = c | 0;
    log.at = at + 5;
    const step = (log.access = (log.base + at) | 0);
    return at < log.limit ? step : spillAfter(step) | 0;
  }

  /** For an argument on its call's line. What takes it depends on the call anyway, unless control is left out. */
  function relay(header: number, control: Origin, value: unknown, a: Origin): Origin {
    return log.relays ? a : relayAsStep(header, control, value, a) | 0;
  }

  /** Gives a bare step its value. */
  function settle(step: StepId, value: unknown): StepId {
    return log.limit !== 0 ? step : settleSlowly(step, value) | 0;
  }

  /** Notes that the step just made is a read or write that may yet run a getter or setter. */
  function beginAccess(step: StepId): StepId {
    return (log.access = step);
  }

  /** Ends an access if that is all there is to do: no traced code ran, and no value is wanted. */
  function endQuietly(step: StepId): boolean {
    if (log.access !== step || log.limit === 0) return false;
    log.access = 0;
    return true;
  }

  return {
    ...{ step0, step1, step2, step3, step6, step12, relay, settle },
    ...{ bare1, bare2, callStep, access2, access3, beginAccess, endQuietly },
  };
}
