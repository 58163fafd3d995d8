// What a slice says of its own limits: where causes may be missing, and where it may hold too much.
import { REASONS } from '../slicer/explain/incomplete.ts';
import type { Approximation, SliceData } from '../slicer/result.ts';
import { groupBy } from '../support/maps.ts';
import { Boundary } from '../trace/format.ts';
import { printable } from './printable.ts';
import type { Colors } from './style.ts';

const MOST_REASONS = 3;
const SENTENCE_WIDTH = 90;

/** As many of the places as fit in `width` columns, but at least one. */
function listed(places: Approximation[], width: number): string {
  const all = places.map(({ name, file, line }) => printable(`${name} at ${file}:${line}`));
  const first = (count: number): string =>
    all.slice(0, count).join(', ') + (count < all.length ? ` and ${all.length - count} more` : '');
  let count = 1;
  while (count < all.length && first(count + 1).length <= width) count++;
  return first(count);
}

function whatIsMissing({ criteria }: SliceData): string {
  const directions = new Set(criteria.map(({ direction }) => direction));
  if (directions.size > 1 || directions.has('both')) return 'causes or effects';
  return directions.has('forward') ? 'effects' : 'causes';
}

/** For a page or a caption; nothing if the slice is complete. */
export function missingSentence(slice: SliceData): string | undefined {
  const [nearest, ...others] = groupBy(slice.incomplete, ({ reason }) => reason);
  if (nearest === undefined) return undefined;
  const rest = others.length > 0 ? `, and at ${others.map(([reason]) => reason).join(', ')}` : '';
  const places = listed(nearest[1], SENTENCE_WIDTH);
  return `Incomplete: ${whatIsMissing(slice)} may be missing, since the slice stops at ${nearest[0]} (${places})${rest}.`;
}

function incompleteRows(slice: SliceData, colors: Colors, width: number): string[] {
  const groups = [...groupBy(slice.incomplete, ({ reason }) => reason)];
  if (groups.length === 0) return [];
  const hidden = groups.slice(MOST_REASONS).flatMap(([, places]) => places).length;
  const has = (boundary: keyof typeof REASONS): boolean => groups.some(([reason]) => reason === REASONS[boundary]);
  const hints = [
    hidden > 0 && `\`--format json\` lists ${hidden} more.`,
    (has(Boundary.Module) || has(Boundary.Untraced)) && '`whyslice doctor` says which files and packages are traced.',
  ].filter(Boolean);
  return [
    `${colors.yellow('incomplete:')} ${whatIsMissing(slice)} may be missing, since the slice stops at`,
    ...groups
      .slice(0, MOST_REASONS)
      .map(([reason, places]) => `  ${reason}: ${listed(places, width - reason.length - 4)}`),
    ...(hints.length > 0 ? [colors.dim(hints.join(' '))] : []),
  ];
}

/** A call that may hide causes is named as such, and not a second time here. */
function approximateRows({ approximate, incomplete }: SliceData, colors: Colors, width: number): string[] {
  const named = new Set(incomplete.map(({ file, line }) => `${line}:${file}`));
  const others = approximate.filter(({ file, line }) => !named.has(`${line}:${file}`));
  if (others.length === 0) return [];
  const heading = `${colors.yellow('approximate:')} the slice may hold more than it needs, since whyslice guessed the effects of`;
  return [heading, `  ${listed(others, width - 2)}`];
}

/** After a blank row, if there are any. */
export function caveats(slice: SliceData, colors: Colors, width: number): string[] {
  const rows = [...incompleteRows(slice, colors, width), ...approximateRows(slice, colors, width)];
  return rows.length > 0 ? ['', ...rows] : [];
}
