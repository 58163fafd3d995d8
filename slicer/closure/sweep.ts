// The closures that answer some criteria.
import { groupBy } from '../../support/maps.ts';
import type { Recording } from '../../trace/recording.ts';
import { potentialOf } from '../potential/potential.ts';
import type { SliceKind } from '../result.ts';
import { Closure, type Seed } from './backward.ts';
import { ForwardClosure } from './forward.ts';
import { Linked } from './linked.ts';
import { RelevantClosure } from './relevant.ts';

/** One for each stream and direction. Those of the seeds' own streams come first. */
export function closuresOf(recording: Recording, kind: SliceKind, seeds: Seed[]): Closure[] {
  const { trace } = recording;
  const potential = kind === 'relevant' ? potentialOf(recording) : undefined;
  const closures = (['backward', 'forward'] as const).flatMap((direction) => {
    const linked = new Linked<Closure>(trace, direction);
    const byStream = groupBy(
      seeds.filter((seed) => [direction, 'both'].includes(seed.direction ?? 'backward')),
      ({ stream }) => stream,
    );
    return linked.links.around([...byStream.keys()], direction).map((stream) => {
      const own = byStream.get(stream) ?? [];
      if (direction === 'forward') return new ForwardClosure(trace, stream, kind, potential, own, linked);
      if (potential) return new RelevantClosure(trace, stream, potential, own, linked);
      const roots = own.flatMap((seed) => seed.roots);
      return new Closure(trace, stream, kind, roots, linked);
    });
  });
  const order = [...new Set([...seeds, ...closures].map(({ stream }) => stream))];
  return closures.sort((a, b) => order.indexOf(a.stream) - order.indexOf(b.stream));
}

/** One for each direction. */
export const groupsOf = (closures: Closure[]): Linked<Closure>[] => [...new Set(closures.map(({ linked }) => linked))];
