// Where a bad run parts from a good one, for the terminal.
import picocolors from 'picocolors';
import type { DiffData } from '../slicer/difference/compare.ts';
import { plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { questionOf } from './heading.ts';
import { printable } from './printable.ts';
import type { RankingOptions } from './ranking.ts';
import { WIDTH } from './style.ts';

/** Of each kind. */
const FIRST = 6;

export function headingsOfDiff({ bad, good, differences }: DiffData): string[] {
  const { test, occurrence, value } = good!;
  const other =
    occurrence === undefined
      ? `the passing test "${test}"`
      : `occurrence ${occurrence}${test ? `, in "${test}"` : ''}${value ? `, where it is ${value}` : ''}`;
  const branches = differences.filter(({ kind }) => kind === 'branch').length;
  const counts = `${branches} ${branches === 1 ? 'branch' : 'branches'} and ${plural(differences.length - branches, 'value')}`;
  return [
    questionOf(bad!),
    `Against ${other}, ${differences.length > 0 ? `it depends on ${counts} that differ` : 'nothing that it depends on differs'}.`,
  ];
}

export function renderDifferences(
  data: DiffData,
  { color = false, width = WIDTH, top = FIRST }: RankingOptions,
): string {
  if (data.bad === undefined) return '';
  const colors = picocolors.createColors(color);
  const counts = { branch: 0, value: 0 };
  const shown = data.differences.filter(({ kind }) => counts[kind]++ < top);
  const cut = (text: string, taken: number): string => fit(printable(text), Math.max(width - taken, 20)).text;
  const rows = shown.flatMap(({ kind, file, line, expression, bad, good, function: name }) => [
    '',
    `${(kind === 'branch' ? colors.yellow : colors.cyan)(kind.padEnd(7))}${cut(`${file}:${line}${name ? ` in ${name}` : ''}: \`${expression}\``, 7)}`,
    `  ${colors.red('bad')}  ${cut(bad, 7)}`,
    `  ${colors.green('good')} ${cut(good, 7)}`,
  ]);
  const [question, summary] = headingsOfDiff(data).map(printable);
  const more = data.differences.length - shown.length;
  return `${[colors.bold(question), summary, ...rows, ...(more > 0 ? ['', `${more} later ones; \`--top N\` shows the first N of each kind.`] : [])].join('\n')}\n`;
}
