// Counts the tests that have each counter or statement. In a large suite, most of what a test has run is the loading of
// all files, which is one list that every test has. So a list is gone through only where it starts and stops being had.

/**
 * For each number, how many of `tests` have it in some list. Of a list, every `stride`th item counts. It is quickest if
 * the tests that share a list are neighbours.
 */
export function tally(tests: number[][][], stride = 1): Map<number, number> {
  /** For each number: how many current lists hold it, since which test, and how many tests had it before that. */
  const entries = new Map<number, { lists: number; since: number; total: number }>();
  let current = new Set<number[]>();
  for (const [now, lists] of [...tests, []].entries()) {
    const next = new Set(lists);
    for (const list of next) {
      for (let i = current.has(list) ? list.length : 0; i < list.length; i += stride) {
        const entry = entries.get(list[i]);
        if (entry === undefined) entries.set(list[i], { lists: 1, since: now, total: 0 });
        else if (entry.lists++ === 0) entry.since = now;
      }
    }
    for (const list of current) {
      for (let i = next.has(list) ? list.length : 0; i < list.length; i += stride) {
        const entry = entries.get(list[i])!;
        if (--entry.lists === 0) entry.total += now - entry.since;
      }
    }
    current = next;
  }
  return new Map([...entries].map(([number, { total }]) => [number, total]));
}

/** Like `tally`, for lists of pairs: a counter, and how much it rose. */
export const tallyCounters = (tests: number[][][]): Map<number, number> => tally(tests, 2);
