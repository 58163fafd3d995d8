// An evaluation as an SVG chart. Shades differ in lightness and every figure is written out, so it needs no colour.
import { CUTOFFS, type EvaluatedBug, type EvaluationData, type Kind } from '../../evaluation/result.ts';
import { plural } from '../../support/wording.ts';
import { fit } from '../fit.ts';
import { printable } from '../printable.ts';
import { einspectText, NONE, percent } from './figures.ts';

type Attributes = Record<string, string | number>;

const [INK, FAINT, RULE, TRACK] = ['#1b2430', '#566170', '#d3d9e0', '#f2f4f7'];
/** Darkest first. */
const SHADES = ['#0b2e59', '#2c69ad', '#7fb0de', '#c6ddf2'];
const [MARGIN, ROW, BAR, PLOT] = [24, 26, 16, 380];
/** The width of a character, on the safe side, as the viewer's font is unknown. */
const CHARACTER = 7.6;
const WIDEST_LABEL = 32;
const GRID_CUTOFF = 5;
const [END, MIDDLE, BOLD] = [{ 'text-anchor': 'end' }, { 'text-anchor': 'middle' }, { 'font-weight': 'bold' }];
const SMALL = { 'font-size': 11, fill: FAINT };

const escaped = (text: string): string => printable(text).replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);
const labelOf = (text: string): string => fit(printable(text), WIDEST_LABEL).text;
const widthOf = (labels: string[]): number =>
  Math.max(...labels.map((each) => fit(printable(each), WIDEST_LABEL).width)) * CHARACTER;

/** Drawn from the top down; it grows to hold what is put on it. */
class Sheet {
  readonly parts: string[] = [];
  y = MARGIN;
  right = 0;

  add(name: string, attributes: Attributes, content = ''): void {
    const written = Object.entries(attributes).map(
      ([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(1)) : value}"`,
    );
    this.parts.push(`<${name}${written.join('')}${content ? `>${escaped(content)}</${name}>` : '/>'}`);
  }

  text(x: number, y: number, content: string, style: Attributes = {}): void {
    this.add('text', { x, y, ...style }, content);
    const length = (content.length * CHARACTER * Number(style['font-size'] ?? 13)) / 13;
    this.right = Math.max(this.right, x + ('text-anchor' in style ? 0 : length * 0.95));
  }

  box(x: number, y: number, width: number, height: number, fill: string, style: Attributes = {}): void {
    if (width > 0) this.add('rect', { x, y, width, height, fill, ...style });
    this.right = Math.max(this.right, x + width);
  }

  heading(title: string, subtitle: string): void {
    this.text(MARGIN, this.y + 14, title, { 'font-size': 16, ...BOLD });
    this.text(MARGIN, this.y + 33, subtitle, { ...SMALL, 'font-size': 12 });
    this.y += 48;
  }
}

interface Bars {
  columns: { title: string; width: number; shade?: string }[];
  /** The lengths of a row's bars are shares of the plot, and the later ones lie on top. */
  rows: { label: string; bars: { length: number; shade: string }[]; cells: string[] }[];
  ticks: { at: number; label: string }[];
}

function drawBars(sheet: Sheet, left: number, { columns, rows, ticks }: Bars): void {
  let edge = left + PLOT + 8;
  const isShown = columns.map((_, i) => rows.some(({ cells }) => cells[i] !== NONE));
  const edges = columns.map(({ width }, i) => (edge += isShown[i] ? width : 0));
  columns.forEach(({ title, shade }, i) => {
    if (!isShown[i]) return;
    if (shade) sheet.box(edges[i] - 22, sheet.y - 4, 22, 8, shade, { stroke: INK, 'stroke-width': 0.5 });
    sheet.text(edges[i], sheet.y + 19, title, { ...END, ...BOLD, 'font-size': 12 });
  });
  const top = sheet.y + ROW;
  const bottom = top + rows.length * ROW;
  for (const { at, label } of ticks) {
    sheet.box(left + at * PLOT - 0.5, top, 1, bottom - top + 4, RULE);
    sheet.text(left + at * PLOT, bottom + 17, label, { ...SMALL, ...MIDDLE });
  }
  rows.forEach(({ label, bars, cells }, row) => {
    const y = top + row * ROW + (ROW - BAR) / 2;
    sheet.text(MARGIN, y + 12.5, labelOf(label));
    for (const { length, shade } of bars)
      sheet.box(left, y, length * PLOT, BAR, shade, { stroke: INK, 'stroke-width': 0.5 });
    cells.forEach((cell, i) => isShown[i] && sheet.text(edges[i], y + 12.5, cell, END));
  });
  sheet.y = bottom + 22;
}

const MEANS = [
  { title: 'EXAM', width: 72 },
  { title: 'T-score', width: 72 },
];

function drawAccuracy(sheet: Sheet, left: number, { techniques, bugs }: EvaluationData): string {
  const title = `Faults found, of ${plural(bugs.length, 'bug')}`;
  sheet.heading(title, 'Share of bugs with a faulty line in the top 1, 3, 5 and 10 (Einspect@n). Longer is better.');
  drawBars(sheet, left, {
    columns: [
      ...CUTOFFS.map((n, i) => ({ title: `@${n}`, width: 44, shade: SHADES[i] })),
      { title: 'Bugs', width: 56 },
      ...MEANS,
    ],
    rows: techniques.map(({ technique, bugs: count, einspectAt, exam, tScore }) => ({
      label: technique,
      bars: CUTOFFS.map((n, i) => ({ length: einspectAt[n] / count, shade: SHADES[i] })).reverse(),
      cells: [...CUTOFFS.map((n) => String(einspectAt[n])), String(count), percent(exam), percent(tScore)],
    })),
    ticks: [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, label: `${at * 100}%` })),
  });
  return title;
}

function drawBug(sheet: Sheet, left: number, { id, techniques }: EvaluatedBug): string {
  const title = `Lines read to reach the fault: ${labelOf(id)}`;
  sheet.heading(title, 'Einspect, on a logarithmic scale. Shorter is better.');
  const all = Object.entries(techniques);
  const decades = Math.ceil(Math.log10(Math.max(10, ...all.map(([, { einspect }]) => einspect ?? 0))));
  // The scale starts below 1, so that the best result has a bar too.
  const scaled = (value: number): number => Math.log10(value * 2) / Math.log10(10 ** decades * 2);
  drawBars(sheet, left, {
    columns: [
      { title: 'Einspect', width: widthOf(['Einspect', ...all.map(([, each]) => einspectText(each))]) + 20 },
      ...MEANS,
    ],
    rows: all.map(([label, measures]) => ({
      label,
      bars:
        measures.einspect === null
          ? []
          : [{ length: scaled(measures.einspect), shade: SHADES[measures.ranked ? 1 : 3] }],
      cells: [einspectText(measures), percent(measures.exam), percent(measures.tScore)],
    })),
    ticks: Array.from({ length: decades + 1 }, (_, i) => ({ at: scaled(10 ** i), label: String(10 ** i) })),
  });
  return title;
}

function drawKinds(sheet: Sheet, left: number, noun: string, kinds: Kind[], names: string[]): void {
  if (kinds.length === 0) return;
  sheet.y += 30;
  sheet.heading(`By repair ${noun}`, `Bugs with a faulty line in the top ${GRID_CUTOFF}. Darker is a larger share.`);
  const narrowest = Math.max(48, String(kinds[0].bugs).length * 2 * CHARACTER + 16);
  const level = names.map((name) => Math.max(widthOf([name]) * 0.92 + 8, 76));
  const sum = (widths: number[]): number => widths.reduce((total, each) => total + each, 0);
  const isSlanted = sum(level) > 2 * PLOT;
  const cells = isSlanted ? names.map(() => narrowest) : level;
  const lefts = cells.map((_, i) => left + sum(cells.slice(0, i)));
  sheet.y += isSlanted ? widthOf(names) * 0.66 + 10 : 14;
  names.forEach((name, i) => {
    const [x, y] = [Math.round(lefts[i] + cells[i] / 2 - 1), Math.round(sheet.y - 6)];
    sheet.text(x, y, labelOf(name), {
      'font-size': 12,
      ...(isSlanted ? { transform: `rotate(-45 ${x} ${y})` } : MIDDLE),
    });
  });
  for (const kind of kinds) {
    sheet.text(MARGIN, sheet.y + 16, kind.name);
    names.forEach((name, i) => {
      const own = kind.techniques.find(({ technique }) => technique === name);
      const found = own?.einspectAt[GRID_CUTOFF] ?? 0;
      const shade = SHADES.length - Math.ceil((found / (own?.bugs ?? 1)) * SHADES.length);
      sheet.box(lefts[i], sheet.y, cells[i] - 2, ROW - 4, SHADES[shade] ?? TRACK);
      const style = { ...MIDDLE, 'font-size': 12, fill: shade < 2 ? '#fff' : INK };
      sheet.text(lefts[i] + cells[i] / 2 - 1, sheet.y + 15.5, own ? `${found}/${own.bugs}` : NONE, style);
    });
    sheet.y += ROW - 2;
  }
}

export function renderChart(data: EvaluationData): string {
  const sheet = new Sheet();
  const names = data.techniques.map(({ technique }) => technique);
  const isOne = data.bugs.length === 1;
  const kinds = isOne ? [] : [...data.byPattern, ...data.byAction];
  const left = Math.round(MARGIN + widthOf([...names, ...kinds.map(({ name }) => name)]) + 16);
  const title = isOne ? drawBug(sheet, left, data.bugs[0]) : drawAccuracy(sheet, left, data);
  if (!isOne) {
    drawKinds(sheet, left, 'pattern', data.byPattern, names);
    drawKinds(sheet, left, 'action', data.byAction, names);
  }
  const [width, height] = [sheet.right + MARGIN, sheet.y + MARGIN].map(Math.ceil);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">`,
    `<title>${escaped(title)}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...sheet.parts,
    '</svg>\n',
  ].join('\n');
}
