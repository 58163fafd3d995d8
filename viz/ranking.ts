// Suspects for the terminal: what failed, then the best few, each with its code and its evidence.
import picocolors from 'picocolors';
import type { Level, LocateData, Observation, Suspect } from '../ranking/result.ts';
import type { LineIndex } from '../support/line-index.ts';
import { groupBy } from '../support/maps.ts';
import { ordinal, percent, plural } from '../support/wording.ts';
import { changeRows, paintDiff } from './changes.ts';
import { fit } from './fit.ts';
import { codeFrame } from './frame.ts';
import { printable } from './printable.ts';
import { WIDTH, type Colors, type TextOptions } from './style.ts';

export interface RankingOptions extends TextOptions {
  /** How many suspects to show in full. By default the first three are, and the rest of the first ten get a row each. */
  top?: number;
}

export const TOP = 10;
const IN_FULL = 3;
const MOST_FAILURES = 5;
const MOST_TECHNIQUES = 6;
const MOST_FIXES = 2;
const PRELIMINARY = 5;

/** The line that its evidence names, or else the first of its statement. */
const markedLine = ({ cited, statement, line }: Suspect): number => cited?.line ?? statement?.line ?? line;

const placeOf = (suspect: Suspect, level: Level): string =>
  level === 'file' ? suspect.file : `${suspect.file}:${level === 'function' ? suspect.line : markedLine(suspect)}`;

function failures({ tests, failures: all }: LocateData, colors: Colors, width: number): string[] {
  const skipped = tests.skipped > 0 ? `, ${tests.skipped} skipped` : '';
  const groups = [...groupBy(all, ({ group }) => group)].sort(([a], [b]) => a - b);
  const most = Math.ceil(MOST_FAILURES / groups.length);
  const rows = groups.slice(0, MOST_FAILURES).flatMap(([group, members]) => [
    ...(groups.length > 1 ? [`Group ${group}`] : []),
    ...members.slice(0, most).flatMap(({ name, file, message }) => {
      const gist = message.replace(/\s+/g, ' ').trim();
      const where = file === undefined || file === name ? '' : colors.dim(` (${printable(file)})`);
      return [
        `  ${colors.red('✗')} ${printable(name)}${where}`,
        ...(gist === '' ? [] : [`    ${colors.dim(fit(printable(gist), width - 4).text)}`]),
      ];
    }),
    ...(members.length > most ? [`  and ${members.length - most} more`] : []),
  ]);
  const apart = groups.length > 1 ? `. They seem to fail for ${groups.length} different faults.` : '';
  return [
    colors.bold(`${plural(tests.failed, 'test')} failed, ${tests.passed} passed${skipped}`) + apart,
    ...rows,
    ...(groups.length > MOST_FAILURES ? [`and ${plural(groups.length - MOST_FAILURES, 'more group')}`] : []),
  ];
}

function rerunNote({ reruns }: LocateData): string[] {
  if (reruns === undefined || reruns.ending === 'flaky') return [];
  const { examined, total, mutants, ending, resumed } = reruns;
  const some = examined < total ? `${examined} of ${plural(total, 'statement')}` : plural(total, 'statement');
  const why = {
    exhausted: '',
    clear: ' More were unlikely to change the top.',
    budget: ' Then the time was up; `--budget SECONDS` gives more.',
    interrupted: ' Then it was interrupted.',
  }[ending];
  const earlier =
    resumed && `${plural(resumed, 'result')} came from an unfinished search; \`--no-resume\` starts afresh.`;
  return [`Re-runs examined ${some}, with ${plural(mutants, 'mutant')}.${why}`, ...(earlier ? [earlier] : [])];
}

function fixes({ fixes: all, failures, tests }: LocateData, colors: Colors): string[] {
  if (all.length === 0) return [];
  const paint = (row: string): string => paintDiff(row, colors);
  const diffs = all
    .slice(0, MOST_FIXES)
    .flatMap(({ diff }) => ['', ...diff.trimEnd().split(/\r?\n/).map(printable).map(paint)]);
  const more = all.length > MOST_FIXES ? ['', `${all.length - MOST_FIXES} more in \`--format json\`.`] : [];
  const [heading, which] = all.length === 1 ? ['A possible fix.', 'it'] : ['Possible fixes.', 'any one'];
  // Other tests that fail were not asked about, and may go on failing.
  const effect =
    failures.length < tests.failed ? 'the tests above pass and no passing test fails' : 'every test passes';
  return ['', `${colors.bold(heading)} With ${which}, ${effect}, which does not make it right.`, ...diffs, ...more];
}

/** A few lines to read while the re-runs go on. */
export function renderPreliminary({ rankings, level }: LocateData, color: boolean): string {
  const places = [...new Set(rankings.combined.map((each) => `  ${printable(placeOf(each, level))}\n`))].slice(
    0,
    PRELIMINARY,
  );
  if (places.length === 0) return '';
  return `${picocolors.createColors(color).bold('Most suspect so far')}, while re-runs go on (Ctrl-C ends them early):\n${places.join('')}`;
}

function cutNote({ afterFailure: { tests, statements, cut } }: LocateData): string[] {
  if (statements === 0) return [];
  const ran = `${plural(tests, 'failing test')} ran ${plural(statements, 'more statement')} after the first failure`;
  return [cut ? `${ran}. That was cut; \`--no-cut\` counts it.` : `${ran}. That is counted.`];
}

const placesOf = ({ rank, tied }: Suspect): string => (tied === 1 ? String(rank) : `${rank}–${rank + tied - 1}`);

const scoreOf = ({ score }: Suspect, { combination }: LocateData): string =>
  combination === 'model' ? `chance ${percent(score)}` : `score ${score.toFixed(2)}`;

/** Short reasons share a row. One that quotes code has its own. */
function packed(reasons: string[], width: number): string[] {
  const rows: string[] = [];
  for (const reason of reasons.filter((each) => !each.includes('`'))) {
    if (rows.length > 0 && rows.at(-1)!.length + reason.length + 2 <= width) rows.push(`${rows.pop()}; ${reason}`);
    else rows.push(reason);
  }
  return [...reasons.filter((each) => each.includes('`')), ...rows];
}

/** Which tests the values are from, if that is the same for all. A row names any other. */
function testsOf(suspects: Suspect[]): Partial<Record<'failing' | 'passing', string>> {
  const [failing, passing] = (['failing', 'passing'] as const).map(
    (side) => suspects.find(({ values }) => values?.[side])?.values![side]!.test,
  );
  return { failing, passing };
}

function valueRows(
  { values }: Suspect,
  usual: ReturnType<typeof testsOf>,
  prefix: string,
  colors: Colors,
  width: number,
): string[] {
  if (values === undefined) return [];
  const rowsOf = (side: 'failing' | 'passing', { test, detail, occurrence, occurrences }: Observation): string[] => {
    const label = `${prefix}${side}  `;
    const when = occurrences > 1 ? `  (${ordinal(occurrence)} of ${occurrences} times)` : '';
    const text = printable(side === 'passing' && detail === values.failing.detail ? 'the same' : detail);
    const room = Math.max(width - label.length - when.length, 20);
    // The result is at the end, and matters most, so the operands make way.
    const at = text.lastIndexOf(' → ');
    const result = fit(at < 0 ? '' : text.slice(at), Math.max(room - at, room >> 1));
    const operands = fit(at < 0 ? text : text.slice(0, at), room - result.width);
    return [
      (side === 'failing' ? colors.red : colors.green)(label) + operands.text + result.text + colors.dim(when),
      ...(test === usual[side]
        ? []
        : [colors.dim(fit(`${' '.repeat(label.length)}in "${printable(test)}"`, width).text)]),
    ];
  };
  return [...rowsOf('failing', values.failing), ...(values.passing ? rowsOf('passing', values.passing) : [])];
}

/** The suspects that are shown in full, after what holds for all of them. */
function inFull(
  suspects: Suspect[],
  data: LocateData,
  linesOf: (file: string) => LineIndex | undefined,
  { colors, width, margin }: { colors: Colors; width: number; margin: number },
): string[] {
  const { level, failures, tests, valuesMissing } = data;
  // Tied statements of one function, with the same evidence, are read together.
  const alike = groupBy(suspects, (each) =>
    JSON.stringify([each.rank, each.file, each.function, each.group, each.reasons, level !== 'statement' && each.line]),
  );
  // The first reason counts the tests that ran it. If those are all the failing ones, only the others are news.
  const isRunByAll = data.combination === 'model' && suspects.every(({ failed }) => failed === failures.length);
  const reasonsOf = ({ reasons }: Suspect): string[] => reasons.slice(Number(isRunByAll));
  const shared = reasonsOf(suspects[0]).filter(
    (reason) => alike.size > 1 && suspects.every(({ reasons }) => reasons.includes(reason)),
  );
  const usual = testsOf(suspects);
  const notes = [
    ...packed(shared, width - 14).map((row) => `For each one: ${row}`),
    usual.failing !== undefined && failures.length > 1 && `Failing values are from "${usual.failing}"`,
    usual.passing !== undefined && `Passing values are from "${usual.passing}"`,
    valuesMissing !== undefined && `Values are missing, as ${valuesMissing}`,
  ];

  const blocks = [...alike.values()].flatMap((group) => {
    const [first] = group;
    const lines = group.map(markedLine);
    const text = linesOf(first.file);
    const about = [
      first.function ? `in ${first.function}` : level === 'function' && 'at the top level',
      scoreOf(first, data),
      first.group && `for group ${first.group}`,
      first.tied > 1 && `${group.length < first.tied ? `${group.length} of ` : ''}${first.tied} tied`,
      isRunByAll &&
        tests.passed > 0 &&
        `run by ${first.passed === 0 ? 'no passing test' : `${first.passed} of ${plural(tests.passed, 'passing test')}`}`,
    ];
    const room = width - margin;
    const reasons = reasonsOf(first).filter((reason) => !shared.includes(reason));
    const body = [
      ...(text ? codeFrame(text, lines, colors, room) : lines.length > 1 ? [`lines ${lines.join(', ')}`] : []),
      ...group.flatMap((each, i) => valueRows(each, usual, group.length > 1 ? `line ${lines[i]}, ` : '', colors, room)),
      ...packed(reasons, room - 2).map((reason) => colors.cyan(fit(`- ${printable(reason)}`, room).text)),
    ];
    return [
      '',
      `${colors.bold(placesOf(first).padEnd(margin) + printable(placeOf(first, level)))}  ${colors.dim(printable(about.filter(Boolean).join(', ')))}`,
      ...body.map((row) => ' '.repeat(margin) + row),
    ];
  });
  return [...notes.flatMap((note) => (note ? colors.dim(fit(printable(note), width).text) : [])), ...blocks];
}

function inBrief(
  suspects: Suspect[],
  data: LocateData,
  linesOf: (file: string) => LineIndex | undefined,
  { colors, width, margin }: Parameters<typeof inFull>[3],
): string[] {
  const places = suspects.map((suspect) => printable(placeOf(suspect, data.level)));
  const abouts = suspects.map((each) => scoreOf(each, data) + (each.group ? `, for group ${each.group}` : ''));
  const [placeWidth, aboutWidth] = [places, abouts].map((texts) => Math.max(...texts.map(({ length }) => length)) + 2);
  return suspects.map((suspect, i) => {
    const room = Math.max(width - margin - placeWidth - aboutWidth, 20);
    const code =
      linesOf(suspect.file)
        ?.textOf(markedLine(suspect))
        .trim()
        .slice(0, 8 * room) ?? '';
    const head = placesOf(suspect).padEnd(margin) + places[i].padEnd(placeWidth);
    return (head + colors.dim(abouts[i].padEnd(aboutWidth)) + fit(printable(code), room).text).trimEnd();
  });
}

export function renderRanking(
  data: LocateData,
  linesOf: (file: string) => LineIndex | undefined,
  { color = false, width: given = WIDTH, top }: RankingOptions,
): string {
  const { combined, ...others } = data.rankings;
  if (data.failures.length === 0) return '';
  const [colors, width] = [picocolors.createColors(color), Math.max(given, 40)];
  const shown = combined.slice(0, top ?? TOP);
  const margin = Math.max(0, ...shown.map((suspect) => placesOf(suspect).length)) + 2;
  const [full, brief] = [shown.slice(0, top ?? IN_FULL), shown.slice(top ?? IN_FULL)];
  const layout = { colors, width, margin };

  const names = Object.keys(others).filter((name) => others[name].length > 0);
  const by = names.length > MOST_TECHNIQUES ? `${names.length} techniques` : names.join(', ');
  const last = shown.at(-1);
  const stillTied = last ? last.rank + last.tied - 1 - shown.length : 0;
  const rest = combined.length - shown.length;
  const ties = stillTied > 0 ? `, of which ${stillTied} tied at ${placesOf(last!)}` : '';
  const how = brief.length > 0 ? 'the first N with their evidence' : 'them';
  const rows = [
    ...failures(data, colors, width),
    ...[...cutNote(data), ...rerunNote(data)].map(colors.dim),
    ...changeRows(data, colors, width),
    ...(shown.length > 0
      ? [
          '',
          `Most suspect ${data.level}s${data.combination === 'model' ? '' : `, by ${by}`}:`,
          ...inFull(full, data, linesOf, layout),
        ]
      : []),
    ...(brief.length > 0 ? ['', ...inBrief(brief, data, linesOf, layout)] : []),
    ...(rest > 0 || brief.length > 0
      ? ['', `${rest > 0 ? `${rest} more${ties}; ` : ''}\`--top N\` shows ${how}.`]
      : []),
    ...fixes(data, colors),
  ];
  return `${rows.join('\n')}\n`;
}
