// A value that was already wrong when it was sent is not the fault of the code that sent, read and parsed it.
import { closuresOf } from '../slicer/closure/sweep.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { describeFinding } from '../slicer/slicing.ts';
import { distancesOf } from '../slicer/story/distances.ts';
import { linksOf } from '../trace/links.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import type { Moment } from '../trace/trace.ts';

const WIDTH = 200;
/** So few values could be equal by chance. */
const TOO_COMMON = /^(true|false|null|undefined|)$/;

/** A number may have travelled as a text. */
const unquoted = (text: string): string => text.replace(/^"(.*)"$/s, '$1');

/** When the wrong value was worked out, if it has come through a message, a pipe or a file since. */
export function timeBeforeCarrying(recording: Recording, finding: Finding): number | undefined {
  const links = linksOf(recording.trace);
  if (links.all.length === 0 || finding.kind !== 'comparison') return undefined;
  const { difference, value } = describeFinding(recording, finding);
  const wrong = unquoted(difference?.value ?? value ?? '');
  const [closure] = closuresOf(recording, 'data', [finding]);
  const arrivals = links.all.filter(({ to, steps }) => closure.linked.members.get(to)?.needs.at(steps[0]));
  if (TOO_COMMON.test(wrong) || arrivals.length === 0) return undefined;

  const isWrong = ({ stream, step }: Moment): boolean => {
    const own = stream.values.valueOf(step);
    return own !== undefined && unquoted(preview(stream.values, own, WIDTH)) === wrong;
  };
  const { reached } = distancesOf(recording.trace, closure, finding);
  const arrived = arrivals.reduce(
    (last, { to, steps }) => Math.max(last, links.timeOf({ stream: to, step: steps[0] })),
    0,
  );
  const makers = reached.filter((each) => !each.isCopy && links.timeOf(each) < arrived && isWrong(each));
  return makers.length > 0 ? Math.max(...makers.map((each) => links.timeOf(each))) : undefined;
}

/** Moves the statements that only carried the wrong value, which are those after `made`, before all the others. */
export function withCarriersFirst(times: Map<number, number>, made: number | undefined): Map<number, number> {
  if (made === undefined) return times;
  const last = [...times.values()].reduce((most, time) => Math.max(most, time), 0);
  // The step that made it may be only a part of its statement, which is then the first to end after that.
  const own = [...times.values()].reduce((least, time) => (time >= made ? Math.min(least, time) : least), last);
  return new Map([...times].map(([index, time]) => [index, time > own ? time - last : time]));
}
