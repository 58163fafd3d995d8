// The DOT language, and the colours that all graphs share.
import { printable } from './printable.ts';

export const INK = '#1f2933';
const DATA = '#1565a8';
export const CONTROL = '#a35a00';

/** Graphviz reads backslash escapes and HTML entities inside a string. */
const escape = (text: string): string => printable(text).replace(/[\\"]/g, '\\$&').replaceAll('&', '&amp;');
export const quoted = (text: string): string => `"${escape(text)}"`;
export const leftAligned = (rows: string[]): string => `"${rows.map((row) => `${escape(row)}\\l`).join('')}"`;

export type Attributes = Record<string, string | number>;

export const attributes = (all: Attributes): string =>
  Object.entries(all)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');

export const PREDICATE = { color: quoted(CONTROL), fillcolor: '"#fff5e0"', style: '"filled,rounded"' };
export const CONTROL_EDGE = { style: 'dashed', color: quoted(CONTROL), arrowhead: 'empty', arrowtail: 'empty' };
export const DATA_EDGE = { style: 'solid', color: quoted(DATA), fontcolor: quoted(DATA) };

export function cluster(number: number, title: string, rows: string[]): string[] {
  const look = {
    label: quoted(title),
    // Any stand-in for this font is as wide, so the title stays in its box.
    fontname: '"Courier"',
    fontsize: 11,
    style: '"filled,rounded"',
    fillcolor: '"#f3f5f7"',
    color: '"#cbd2d9"',
  };
  return [`subgraph cluster_${number} {`, `  graph [${attributes(look)}];`, ...rows.map((row) => `  ${row}`), '}'];
}

export function digraph(name: string, caption: string[], rows: string[]): string {
  const common = { fontname: '"Helvetica"', fontcolor: quoted(INK) };
  const layout = { pad: 0.25, nodesep: 0.3, ranksep: 0.35, newrank: 'true', compound: 'true' };
  const box = { shape: 'box', style: 'filled', fillcolor: 'white', color: '"#7b8794"', margin: '"0.12,0.07"' };
  const defaults = [
    `graph [${attributes({ ...common, label: leftAligned(caption), labelloc: 't', labeljust: 'l', fontsize: 13, ...layout })}];`,
    `node [${attributes({ ...common, fontname: '"Courier"', fontsize: 11, ...box })}];`,
    `edge [${attributes({ fontname: '"Courier"', fontsize: 10, arrowsize: 0.7 })}];`,
  ];
  return `digraph ${name} {\n${[...defaults, ...rows].map((row) => `  ${row}\n`).join('')}}\n`;
}

let loading: ReturnType<typeof import('@viz-js/viz').instance> | undefined;

export async function renderSvg(dot: string): Promise<string> {
  loading ??= import('@viz-js/viz').then(({ instance }) => instance());
  return (await loading).renderString(dot, { format: 'svg' });
}
