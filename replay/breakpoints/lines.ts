// Breakpoints on lines.
import { getOrInsert, groupBy } from '../../support/maps.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import { statementsOf, Stops } from '../stops.ts';
import { hitBefore, stepsOf, type Breakpoint } from './breakpoint.ts';

/** A place at which a breakpoint can be set. It is the start of a statement, or else a later line of one. */
export interface Location {
  located: Located;
  line: number;
  column: number;
  isStart: boolean;
}

/** In the order of the text. */
export function locationsIn(recording: Recording, path: string): Location[] {
  const statements = recording.index(statementsOf);
  const files = recording.trace.files.filter((file) => file.path === path);
  const sites = files.flatMap((file) => recording.trace.sitesOf(file)).filter(({ id }) => statements[id] !== 0);
  const at = (located: Located, offset: number, isStart: boolean): Location => {
    const { lines } = located.file;
    return { located, line: lines.lineOf(offset), column: lines.columnOf(offset), isStart };
  };
  const starts = sites.filter(({ id }) => statements[id] === id).map((each) => at(each, each.site.statement[0], true));
  const taken = new Set(starts.map(({ line }) => line));
  const others = [...groupBy(sites, ({ site, file }) => `${file.source.firstSite} ${site.lines[0]}`).values()]
    .filter(([{ site }]) => !taken.has(site.lines[0]))
    .map(([first]) => at(first, Math.max(first.site.span[0], first.file.lines.startOf(first.site.lines[0])), false));
  return [...starts, ...others].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** As in V8, one on a line with no code moves down to the next. Without a column, it is in each function of its line. */
export function lineBreakpoint(
  recording: Recording,
  locations: Location[],
  line: number,
  column?: number,
): (Breakpoint & { location: Location }) | undefined {
  const location = locations.find((each) => each.line > line || (each.line === line && each.column >= (column ?? 0)));
  if (location === undefined) return undefined;
  const near = locations.filter((each) => each.line === location.line && (!column || each.column === location.column));
  const chosen = [...groupBy(near, ({ located }) => `${located.file.source.firstSite} ${located.site.owner}`).values()];
  const sites = chosen.map(([{ located }]) => located.id);
  const offsets = new Map<Stream, ArrayLike<number>>();
  const find = (stream: Stream): ArrayLike<number> =>
    location.isStart ? Stops.of(recording, stream).startsOf(sites) : stepsOf(recording, stream, sites);
  return {
    location,
    offsetsIn: (stream) => getOrInsert(offsets, stream, () => find(stream)),
    hitAt: hitBefore,
  };
}
