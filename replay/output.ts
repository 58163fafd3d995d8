// The program's standard output, in pieces, each with the time at which it was written.
import type { Recording } from '../trace/recording.ts';
import type { Located } from '../trace/trace.ts';
import type { Order } from './position.ts';

export interface Written {
  time: number;
  text: string;
  /** The call that wrote it, if that is known. */
  located?: Located;
}

/**
 * `whole` is what really came out, if that is known. The notes then only tell when, as they lack what untraced
 * processes wrote, and also have what a process wrote to its parent.
 */
export function outputOf({ trace, streams }: Recording, order: Order, whole?: string): Written[] {
  const noted = streams.flatMap((stream) => {
    let time = order.timeOf({ stream, step: 0 });
    const notes = stream.notesOf('output').filter(({ to }) => to === 'stdout');
    return notes.map(({ step, text }): Written => {
      const isKnown = stream.holds(step);
      if (isKnown) time = Math.max(time, order.timeOf({ stream, step }));
      return { time, text, located: isKnown ? trace.sites[stream.siteOf(step)] : undefined };
    });
  });
  noted.sort((a, b) => a.time - b.time);
  if (whole === undefined) return noted;

  let told = 0;
  const pieces = noted.flatMap((each) => {
    const start = whole.indexOf(each.text, told);
    return start < 0 ? [] : { ...each, text: whole.slice(told, (told = start + each.text.length)) };
  });
  return told < whole.length ? [...pieces, { time: Infinity, text: whole.slice(told) }] : pieces;
}
