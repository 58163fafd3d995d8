// A console that prints as Node's does.
import { append, apply, mapped, SafeMap, split, tail } from '../../analysis/intrinsics.ts';
import { readClock } from '../../runners/child/pins.ts';
import { format, inspect } from '../node/util.ts';
import { process } from './process.ts';

const counts = new SafeMap<string, number>();
const starts = new SafeMap<string, number>();
let indent = '';

function write(to: 'stdout' | 'stderr', args: unknown[]): void {
  const lines = split(apply(format, undefined, args), '\n');
  let text = '';
  for (let i = 0; i < lines.length; i++) text += `${indent}${lines[i]}\n`;
  process[to].write(text);
}

const printer =
  (to: 'stdout' | 'stderr') =>
  (...args: unknown[]): void =>
    write(to, args);

function tableOf(data: object, only?: string[]): string {
  const isRow = (row: unknown): row is Record<string, unknown> => typeof row === 'object' && row !== null;
  const cell = (value: unknown): string => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  const entries = Object.entries(data);
  const keys = only ?? [...new Set(entries.flatMap(([, row]) => (isRow(row) ? Object.keys(row) : [])))];
  const rows = [
    ['(index)', ...keys],
    ...entries.map(([index, row]) => [index, ...keys.map((key) => (isRow(row) && key in row ? cell(row[key]) : ''))]),
  ];
  if (entries.some(([, row]) => !isRow(row)))
    rows.forEach((row, i) => append(row, i === 0 ? 'Values' : isRow(entries[i - 1][1]) ? '' : cell(entries[i - 1][1])));
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [head, ...body] = mapped(rows, (row) => `│ ${row.map((text, i) => text.padEnd(widths[i])).join(' │ ')} │`);
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

function group(...args: unknown[]): void {
  if (args.length > 0) write('stdout', args);
  indent += '  ';
}

function timeLog(label = 'default', ...more: unknown[]): void {
  if (starts.has(label)) write('stdout', ['%s: %sms', label, +(readClock() - starts.get(label)!).toFixed(3), ...more]);
}

export const console = {
  log: printer('stdout'),
  info: printer('stdout'),
  debug: printer('stdout'),
  error: printer('stderr'),
  warn: printer('stderr'),
  dir: (value: unknown, options?: object): void => write('stdout', [inspect(value, options)]),
  table: (data: unknown, only?: string[]): void =>
    write('stdout', [typeof data === 'object' && data !== null ? tableOf(data, only) : data]),
  assert(...args: unknown[]): void {
    if (args[0]) return;
    write('stderr', [
      args.length > 1 ? `Assertion failed: ${apply(format, undefined, tail(args, 1))}` : 'Assertion failed',
    ]);
  },
  trace(...args: unknown[]): void {
    write('stderr', [Object.assign(new Error(apply(format, undefined, args)), { name: 'Trace' }).stack]);
  },
  group,
  groupCollapsed: group,
  groupEnd: (): void => void (indent = indent.slice(2)),
  count(label = 'default'): void {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    write('stdout', [`${label}: ${counts.get(label)}`]);
  },
  countReset: (label = 'default'): void => void counts.delete(label),
  time: (label = 'default'): void => void starts.set(label, readClock()),
  timeLog,
  timeEnd: (label = 'default'): void => void (timeLog(label), starts.delete(label)),
  clear(): void {},
};
