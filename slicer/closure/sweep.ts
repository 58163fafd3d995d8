// The closures that answer some criteria.
import { groupBy } from '../../support/maps.ts';
import type { Recording } from '../../trace/recording.ts';
import { potentialOf } from '../potential/potential.ts';
import type { SliceKind } from '../result.ts';
import { Closure, type Seed } from './backward.ts';
import { ForwardClosure } from './forward.ts';
import { RelevantClosure } from './relevant.ts';

/** One for each stream and direction. */
export function closuresOf(recording: Recording, kind: SliceKind, seeds: Seed[]): Closure[] {
  const { trace } = recording;
  const potential = kind === 'relevant' ? potentialOf(recording) : undefined;
  return [...groupBy(seeds, ({ stream }) => stream)].flatMap(([stream, all]) => {
    const backward = all.filter(({ direction }) => direction !== 'forward');
    const forward = all.filter(({ direction = 'backward' }) => direction !== 'backward');
    const closures: Closure[] = [];
    if (backward.length > 0 && potential) closures.push(new RelevantClosure(trace, stream, potential, backward));
    else if (backward.length > 0)
      closures.push(
        new Closure(
          trace,
          stream,
          kind,
          backward.flatMap(({ roots }) => roots),
        ),
      );
    if (forward.length > 0) closures.push(new ForwardClosure(trace, stream, kind, potential, forward));
    return closures;
  });
}
