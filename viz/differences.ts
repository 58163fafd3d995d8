// Where a bad run parts from a good one, for the terminal.
import picocolors from 'picocolors';
import type { DiffData } from '../slicer/difference/compare.ts';
import { groupBy } from '../support/maps.ts';
import { clip, plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { questionOf } from './heading.ts';
import { printable } from './printable.ts';
import type { RankingOptions } from './ranking.ts';
import { WIDTH } from './style.ts';

/** Of each kind. */
export const FIRST = 6;
const INPUT_WIDTH = 30;

export function headingsOfDiff({ bad, good, differences }: DiffData): string[] {
  const { test, occurrence, value, since } = good!;
  const other =
    occurrence === undefined
      ? since === undefined
        ? `the passing test "${test}"`
        : `its own run at ${since}`
      : `occurrence ${occurrence}${test ? `, in "${test}"` : ''}${value ? `, where it is ${value}` : ''}`;
  const branches = differences.filter(({ kind }) => kind === 'branch').length;
  const counts = `${branches} ${branches === 1 ? 'branch' : 'branches'} and ${plural(differences.length - branches, 'value')}`;
  return [
    questionOf(bad!),
    `Against ${other}, ${differences.length > 0 ? `it depends on ${counts} that differ` : 'nothing that it depends on differs'}.`,
  ];
}

export interface Arranged {
  /**
   * Indexes of differences, the nearest to the wrong value first. Inputs come last, as they are meant to differ. Against
   * an earlier commit the inputs are the same, so the first to differ is nearest to the cause, and comes first.
   */
  leading: number[];
  /** For each input that differs to no effect: its index, those of the differences that restate it, and a sentence. */
  folded: { input: number; members: number[]; text: string }[];
}

/** If every difference is to no effect, there is nothing to put before them, and none is folded. */
export function arrange({ differences, good: against }: DiffData): Arranged {
  const isAllNoise = differences.every(({ follows }) => follows !== undefined);
  const groups = groupBy(differences.keys(), (index) => (isAllNoise ? undefined : differences[index].follows));
  const isInput = (index: number): number => Number(differences[index].isInput ?? false);
  const nearestFirst = (a: number, b: number): number =>
    isInput(a) - isInput(b) || differences[a].distance - differences[b].distance || b - a;
  const leading = (groups.get(undefined) ?? []).sort(against?.since === undefined ? nearestFirst : (a, b) => a - b);
  const folded = [...groups].flatMap(([input, members]) => {
    if (input === undefined) return [];
    const { expression, file, line, bad, good } = differences[input];
    const values = `${clip(bad, INPUT_WIDTH)} against ${clip(good, INPUT_WIDTH)}`;
    const subject = `${plural(members.length, 'difference')} from \`${expression}\` at ${file}:${line} (${values})`;
    return {
      input,
      members,
      text: `${subject} ${members.length === 1 ? 'ends' : 'end'} in decisions that came out the same.`,
    };
  });
  return { leading, folded: folded.sort((a, b) => b.members.length - a.members.length) };
}

export function renderDifferences(
  data: DiffData,
  { color = false, width = WIDTH, top = FIRST }: RankingOptions,
): string {
  if (data.bad === undefined) return '';
  const colors = picocolors.createColors(color);
  const { leading, folded } = arrange(data);
  const counts = { branch: 0, value: 0 };
  const shown = leading.map((index) => data.differences[index]).filter(({ kind }) => counts[kind]++ < top);
  const cut = (text: string, taken: number): string => fit(printable(text), Math.max(width - taken, 20)).text;
  const rows = shown.flatMap(({ kind, file, line, expression, bad, good, function: name, isChanged }) => [
    '',
    `${(kind === 'branch' ? colors.yellow : colors.cyan)(kind.padEnd(7))}${cut(`${file}:${line}${name ? ` in ${name}` : ''}${isChanged ? ', a changed line' : ''}: \`${expression}\``, 7)}`,
    `  ${colors.red('bad')}  ${cut(bad, 7)}`,
    `  ${colors.green('good')} ${cut(good, 7)}`,
  ]);
  const more = leading.length - shown.length;
  if (more > 0)
    rows.push(
      '',
      `${more} more; \`--top N\` shows the ${data.good?.since === undefined ? 'nearest' : 'first'} N of each kind.`,
    );
  if (folded.length > 0) {
    const inputs = folded.slice(0, top).map(({ text }) => printable(text));
    const others = folded.length > top ? [`So do those from ${plural(folded.length - top, 'more input')}.`] : [];
    rows.push('', ...[...inputs, ...others].map(colors.dim));
  }
  const [question, summary] = headingsOfDiff(data).map(printable);
  return `${[colors.bold(question), summary, ...rows].join('\n')}\n`;
}
