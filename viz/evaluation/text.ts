// An evaluation for the terminal: accuracy by technique, then by the kind of fix.
import picocolors from 'picocolors';
import { CUTOFFS, type Accuracy, type EvaluatedBug, type EvaluationData, type Kind } from '../../evaluation/result.ts';
import { groupBy } from '../../support/maps.ts';
import { plural } from '../../support/wording.ts';
import { fit } from '../fit.ts';
import { printable } from '../printable.ts';
import { WIDTH, type Colors, type TextOptions } from '../style.ts';
import { einspectText, NONE, percent } from './figures.ts';

const WIDEST_CELL = 48;
const MOST_FAULTS = 12;
const GAP = 2;

/** The first row is the header. Columns that do not fit go into further tables, each with the first `fixed` again. */
function table(rows: string[][], colors: Colors, width: number, fixed = 1): string[] {
  const cells = rows.map((row) => row.map((cell) => fit(printable(cell), WIDEST_CELL)));
  const widths = rows[0].map((_, i) => Math.max(...cells.map((row) => row[i].width)));
  const kept = [...widths.keys()].slice(0, fixed);
  const parts = [[...kept]];
  for (let i = fixed; i < widths.length; i++) {
    const needed = parts.at(-1)!.reduce((sum, column) => sum + widths[column] + GAP, widths[i]);
    if (needed > width && parts.at(-1)!.length > fixed) parts.push([...kept]);
    parts.at(-1)!.push(i);
  }
  return parts.flatMap((columns) => {
    const [header, ...body] = cells.map((row) =>
      columns
        .map((i) => {
          const padding = ' '.repeat(widths[i] - row[i].width);
          return i === 0 ? row[i].text + padding : padding + row[i].text;
        })
        .join(' '.repeat(GAP)),
    );
    return ['', colors.bold(header), ...body];
  });
}

/** A list after a label, folded between its items. */
function folded(label: string, items: string[], width: number): string[] {
  const rows = [label];
  items.forEach((each, i) => {
    const item = ` ${printable(each)}${i < items.length - 1 ? ',' : ''}`;
    if (i > 0 && rows.at(-1)!.length + item.length > width) rows.push(' '.repeat(label.length));
    rows[rows.length - 1] += item;
  });
  return items.length > 0 ? rows : [];
}

function oneBug({ faults, repair, techniques }: EvaluatedBug, colors: Colors, width: number): string[] {
  const statements = groupBy(faults, ({ file, line, statement = line }) => `${file}:${statement}`);
  const places = [...statements].map(([place, [{ statement, line }]]) =>
    statement === undefined ? place : `${place} (for line ${line})`,
  );
  const more = places.length > MOST_FAULTS ? [`and ${places.length - MOST_FAULTS} more`] : [];
  const rows = Object.entries(techniques).map(([name, measures]) => [
    name,
    einspectText(measures),
    String(CUTOFFS.find((n) => (measures.einspect ?? Infinity) <= n) ?? NONE),
    percent(measures.exam),
    percent(measures.tScore),
  ]);
  return [
    ...folded('Faulty:  ', [...places.slice(0, MOST_FAULTS), ...more], width),
    ...folded('Patterns:', repair?.patterns ?? [], width),
    ...folded('Actions: ', repair?.actions ?? [], width),
    ...table([['Technique', 'Einspect', 'In top', 'EXAM', 'T-score'], ...rows], colors, width),
  ];
}

const countsOf = ({ einspectAt }: Accuracy): string[] => CUTOFFS.map((n) => String(einspectAt[n]));

function manyBugs({ techniques, byPattern, byAction, bugs }: EvaluationData, colors: Colors, width: number): string[] {
  const names = techniques.map(({ technique }) => technique);
  const breakdown = (title: string, kinds: Kind[]): string[] => {
    const rows = kinds.map((kind) => {
      const cells = names.map((name) => {
        const own = kind.techniques.find(({ technique }) => technique === name);
        return own ? `${countsOf(own).join('/')}${own.bugs < kind.bugs ? ` of ${own.bugs}` : ''}` : NONE;
      });
      return [kind.name, String(kind.bugs), ...cells];
    });
    return kinds.length > 0 ? table([[title, 'Bugs', ...names], ...rows], colors, width, 2) : [];
  };
  const rows = techniques.map((each) => [
    each.technique,
    String(each.bugs),
    ...countsOf(each),
    percent(each.exam),
    percent(each.tScore),
  ]);
  const classified = bugs.filter(({ repair }) => repair !== null).length;
  return [
    `${plural(bugs.length, 'bug')}. @n counts those with a faulty line in the top n (Einspect ≤ n).`,
    ...table([['Technique', 'Bugs', ...CUTOFFS.map((n) => `@${n}`), 'EXAM', 'T-score'], ...rows], colors, width),
    ...(classified > 0
      ? [
          '',
          `@${CUTOFFS.join('/')} by the kind of fix, for ${plural(classified, 'bug')} with a diff. A fix can be of several kinds.`,
        ]
      : []),
    ...breakdown('Pattern', byPattern),
    ...breakdown('Action', byAction),
  ];
}

function notes({ bugs }: EvaluationData): string[] {
  const lacking = (name: string, measure: 'exam' | 'tScore', need: string): string[] => {
    const known = bugs.filter(({ techniques }) =>
      Object.values(techniques).some((each) => each[measure] !== null),
    ).length;
    if (known === bugs.length) return [];
    return [`${name} ${known > 0 ? `covers ${known} of ${bugs.length} bugs. It ` : ''}needs ${need}.`];
  };
  const how = bugs.length === 1 ? '`--statements N`' : '`statements` in the manifest';
  const fromHunks = bugs.filter(({ repair }) => repair?.from === 'hunks').length;
  return [
    bugs.length === 1
      ? 'Einspect is how many lines are read to reach the fault. Lower is better, as for EXAM and T-score.'
      : 'EXAM and T-score are means; lower is better.',
    ...lacking('EXAM', 'exam', `the number of statements: ${how}`),
    ...lacking('T-score', 'tScore', 'a dependence graph: `whyslice locate --graph`'),
    ...(fromHunks > 0
      ? [
          `${plural(fromHunks, 'diff')} ${fromHunks === 1 ? 'was' : 'were'} read without the source, which is less exact.`,
        ]
      : []),
  ];
}

export function renderEvaluation(data: EvaluationData, { color = false, width = WIDTH }: TextOptions): string {
  const colors = picocolors.createColors(color);
  const body = data.bugs.length === 1 ? oneBug(data.bugs[0], colors, width) : manyBugs(data, colors, width);
  return `${[...body, '', ...notes(data).map(colors.dim)].join('\n')}\n`;
}
