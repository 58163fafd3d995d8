// Node's event loop, as far as timers need it. A timer that is due next fires at once, and moves the pinned clock on.
import { append, apply, invoke, max, SafeMap, SafeTypeError, type AnyFunction } from '../../analysis/intrinsics.ts';
import { clock } from '../../runners/child/pins.ts';

/** What the loop needs from the process around it. */
interface Owner {
  onUncaught(error: unknown): void;
  onUnhandled(reason: unknown): void;
  /** Nothing is left to run. */
  onIdle(): void;
  /** The clock is about to show this time, in milliseconds. */
  onTime(ms: number): void;
}

interface Task {
  run(): void;
  due: number;
  isHeld: boolean;
  author: object | undefined;
}

const rejected = Promise.reject.bind(Promise);
/** Firefox shows these in its console. */
const [FIRST_TURN, SECOND_TURN] = ['begins', 'goes on'].map(
  (verb) => `No error: a turn of whyslice's event loop ${verb}`,
);

/** By their ids. A task that is set again moves to the end, so of two that are due together the earlier comes first. */
const tasks = new SafeMap<number, Task>();
let ids = 0;
let ticks: (() => void)[] = [];
/** The time of the task that runs. To read the clock moves it on a little, which must not reorder timers. */
let now = 0;
let loads = 0;
let isTurning = false;
let owner: Owner;

/** Whose work is running. A timer hands that on to its callback. */
export const running = { author: undefined as object | undefined };

/**
 * A turn must wait for all promise jobs, and for the browser to tell of a rejection that nobody handles. The browser
 * tells of those in order, so the loop sends a rejection of its own, and another once that has come.
 */
export function wake(): void {
  if (!isTurning) void rejected(FIRST_TURN);
  isTurning = true;
}

/** Runs a callback of the program's, and then those of `process.nextTick`. */
export function enter(callback: () => void): void {
  for (let due = [callback]; due.length > 0; due = ticks, ticks = []) {
    for (let i = 0; i < due.length; i++) {
      try {
        invoke(due[i], undefined);
      } catch (error) {
        owner.onUncaught(error);
      }
    }
  }
}

function turn(): void {
  isTurning = false;
  if (ticks.length > 0) return (wake(), enter(() => {}));
  if (loads > 0) return;
  let next: Task | undefined;
  let isHeld = false;
  tasks.forEach((task) => {
    isHeld ||= task.isHeld;
    if (next === undefined || task.due < next.due) next = task;
  });
  if (!isHeld) return owner.onIdle();
  owner.onTime((now = next!.due));
  clock.elapsed = max(clock.elapsed, now);
  running.author = next!.author;
  wake();
  enter(next!.run);
}

export const isIdle = (): boolean => !isTurning && loads === 0;

/** No timer fires while the browser loads a module. Call what this gives once it has, or has failed to. */
export function hold(): () => void {
  let isReleased = false;
  loads++;
  return () => {
    if (!isReleased) loads--;
    isReleased = true;
    wake();
  };
}

export function nextTick(callback: AnyFunction, ...args: unknown[]): void {
  append(ticks, () => apply(callback, undefined, args));
  wake();
}

class Timeout {
  readonly #id = ++ids;
  readonly #delay: number;
  readonly #task: Task;

  constructor(callback: AnyFunction, args: unknown[], delay: number, repeats: boolean) {
    if (typeof callback !== 'function') throw new SafeTypeError('The "callback" argument must be of type function');
    const run = (): void => {
      if (repeats) this.refresh();
      else this.close();
      apply(callback, this, args);
    };
    this.#delay = delay;
    this.#task = { run, due: 0, isHeld: true, author: running.author };
    this.refresh();
  }

  refresh(): this {
    this.#task.due = now + this.#delay;
    tasks.delete(this.#id);
    tasks.set(this.#id, this.#task);
    wake();
    return this;
  }

  close(): this {
    tasks.delete(this.#id);
    return this;
  }

  ref(): this {
    this.#task.isHeld = true;
    return this;
  }

  unref(): this {
    this.#task.isHeld = false;
    return this;
  }

  hasRef(): boolean {
    return this.#task.isHeld;
  }

  [Symbol.toPrimitive](): number {
    return this.#id;
  }
}

const delayOf = (given: unknown): number =>
  +(given as number) >= 1 && +(given as number) < 2 ** 31 ? +(given as number) : 1;
const clear = (timer: unknown): void => void tasks.delete(+(timer as number));

export const timers = {
  setTimeout: (callback: AnyFunction, delay?: unknown, ...args: unknown[]): Timeout =>
    new Timeout(callback, args, delayOf(delay), false),
  setInterval: (callback: AnyFunction, delay?: unknown, ...args: unknown[]): Timeout =>
    new Timeout(callback, args, delayOf(delay), true),
  setImmediate: (callback: AnyFunction, ...args: unknown[]): Timeout => new Timeout(callback, args, 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

export function startLoop(given: Owner): void {
  owner = given;
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    if (event.reason === FIRST_TURN) void rejected(SECOND_TURN);
    else if (event.reason === SECOND_TURN) turn();
    else owner.onUnhandled(event.reason);
  });
  // A callback of `queueMicrotask` has thrown.
  addEventListener('error', (event) => (event.preventDefault(), owner.onUncaught(event.error)));
}
