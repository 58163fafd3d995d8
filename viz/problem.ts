import picocolors from 'picocolors';
import type { AnyProblem } from '../support/problem.ts';
import { inFlags } from './flags.ts';
import { printable } from './printable.ts';

/** Of a long line, such as a minified one, only this much around the place is shown. */
const EXCERPT = 100;

export function renderProblem(
  { message, place, help }: AnyProblem,
  severity: 'error' | 'warning' | 'note',
  color: boolean,
): string {
  const colors = picocolors.createColors(color);
  const paint = { error: colors.red, warning: colors.yellow, note: colors.cyan }[severity];
  const rows = [`${paint(colors.bold(`${severity}:`))} ${printable(message)}`];
  if (place !== undefined)
    rows.push(`  at ${printable([place.file, place.line, place.column].filter(Boolean).join(':'))}`);
  if (place?.text?.trim()) {
    const from = Math.max((place.column ?? 0) - EXCERPT / 2, 0) * Number(place.text.length > EXCERPT);
    rows.push(`  ${colors.dim(`${place.line} |`)} ${printable(place.text.slice(from, from + EXCERPT))}`);
    if (place.column !== undefined) {
      const before = printable(place.text.slice(from, place.column - 1)).length;
      rows.push(`  ${colors.dim(`${' '.repeat(String(place.line).length)} |`)} ${' '.repeat(before)}${paint('^')}`);
    }
  }
  if (help !== undefined) rows.push(`  ${colors.cyan('help:')} ${printable(inFlags(help))}`);
  return `${rows.join('\n')}\n`;
}
