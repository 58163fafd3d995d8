import type { SliceCriterion } from '../slicer/result.ts';

const VALUE_WIDTH = 100;

/** The question that a slice answers. */
export function headingOf({
  file,
  line,
  expression,
  value,
  occurrence,
  occurrences,
  uncaught,
  process,
}: SliceCriterion): string {
  const which = [
    occurrences > 1 && `occurrence ${occurrence} of ${occurrences}`,
    process !== undefined && `process ${process}`,
  ].filter(Boolean);
  const where = `${file}:${line}${which.length > 0 ? ` (${which.join(', ')})` : ''}`;
  const shown = value !== null && value.length > VALUE_WIDTH ? `${value.slice(0, VALUE_WIDTH - 1)}…` : value;
  if (uncaught) return `Why does ${where} throw ${shown}?`;
  return shown === null
    ? `Where does \`${expression}\` at ${where} come from?`
    : `Why is \`${expression}\` ${shown} at ${where}?`;
}
