// The closures that answer some criteria.
import { groupBy } from '../analysis/group-by.ts';
import type { Census } from './census.ts';
import { Closure, type Seed, type SliceKind } from './closure.ts';
import { ForwardClosure } from './forward.ts';
import { RelevantClosure } from './relevant.ts';

/** One for each stream and direction. */
export function closuresOf({ trace, potential }: Census, kind: SliceKind, seeds: Seed[]): Closure[] {
  return [...groupBy(seeds, ({ stream }) => stream)].flatMap(([stream, all]) => {
    const backward = all.filter(({ direction }) => direction !== 'forward');
    const forward = all.filter(({ direction = 'backward' }) => direction !== 'backward');
    const closures: Closure[] = [];
    if (backward.length > 0 && kind === 'relevant')
      closures.push(new RelevantClosure(trace, stream, potential!, backward));
    else if (backward.length > 0)
      closures.push(
        new Closure(
          trace,
          stream,
          kind,
          backward.flatMap(({ roots }) => roots),
        ),
      );
    if (forward.length > 0)
      closures.push(new ForwardClosure(trace, stream, kind, kind === 'relevant' ? potential : undefined, forward));
    return closures;
  });
}
