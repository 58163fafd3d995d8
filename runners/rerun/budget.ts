// Spends runs and seconds on a list of things to try, on all lanes.

/** Node takes a longer one for one millisecond. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Budget {
  runs: number;
  #end: number;

  constructor(seconds: number, runs = Infinity) {
    this.#end = performance.now() + 1000 * seconds;
    this.runs = runs;
  }

  get seconds(): number {
    return (this.#end - performance.now()) / 1000;
  }

  get isSpent(): boolean {
    return this.runs < 1 || this.seconds <= 0;
  }

  extend(seconds: number): void {
    this.#end += 1000 * seconds;
  }

  /** Lets `use` spend up to one in `parts` of what is left. */
  async share<T>(parts: number, use: (part: Budget) => Promise<T>): Promise<T> {
    const given = Math.ceil(this.runs / parts);
    const part = new Budget(this.seconds / parts, given);
    try {
      return await use(part);
    } finally {
      if (given < Infinity) this.runs -= given - part.runs;
    }
  }
}

/** The width may grow while no attempt ends. */
const WIDTH_POLL_MS = 50;

/**
 * Keeps `width` attempts going, and hands their results to `take` in the order of `items`, so that the answer does not
 * depend on which ends first. It stops once `take` gives false, and then drops what was started ahead.
 */
export async function inOrder<T, R>(
  items: Iterable<T>,
  pace: { readonly width: number; mayStart(): boolean },
  attempt: (item: T) => Promise<R>,
  take: (result: R, item: T) => boolean | Promise<boolean>,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const started: { item: T; result: Promise<R> }[] = [];
  let running = 0;
  let isOver = false;
  const fill = (): void => {
    while (!isOver && running < pace.width && pace.mayStart()) {
      const { done, value: item } = iterator.next();
      if (done) return;
      running++;
      const result = attempt(item).finally(() => (running--, fill()));
      result.catch(() => (isOver = true));
      started.push({ item, result });
    }
  };
  const widening = setInterval(fill, WIDTH_POLL_MS);
  try {
    for (fill(); started.length > 0; fill()) {
      const { item, result } = started.shift()!;
      if (!(await take(await result, item))) break;
    }
  } finally {
    isOver = true;
    clearInterval(widening);
    await Promise.allSettled(started.map(({ result }) => result));
  }
}
