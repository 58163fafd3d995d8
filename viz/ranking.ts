// Suspects for the terminal: what failed, then the best few, each with its code and its evidence.
import picocolors from 'picocolors';
import type { Level, LocateData, Suspect } from '../ranking/result.ts';
import type { LineIndex } from '../support/line-index.ts';
import { groupBy } from '../support/maps.ts';
import { percent, plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { codeFrame } from './frame.ts';
import { printable } from './printable.ts';
import { WIDTH, type Colors, type TextOptions } from './style.ts';

export interface RankingOptions extends TextOptions {
  /** How many suspects to show. The default is 10. */
  top?: number;
}

export const TOP = 10;
const MOST_FAILURES = 5;
const MOST_TECHNIQUES = 6;
const MOST_FIXES = 2;
const PRELIMINARY = 5;

const placeOf = ({ file, line }: Suspect, level: Level): string => (level === 'file' ? file : `${file}:${line}`);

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
    clear: ' The rest could not have changed the top.',
    budget: ' Then the time was up; `--budget SECONDS` gives more.',
    interrupted: ' Then it was interrupted.',
  }[ending];
  const earlier =
    resumed && `${plural(resumed, 'result')} came from an unfinished search; \`--no-resume\` starts afresh.`;
  return [`Re-runs examined ${some}, with ${plural(mutants, 'mutant')}.${why}`, ...(earlier ? [earlier] : [])];
}

function fixes({ fixes: all }: LocateData, colors: Colors): string[] {
  if (all.length === 0) return [];
  const paint = (row: string): string =>
    (row[0] === '+' ? colors.green : row[0] === '-' ? colors.red : colors.dim)(row);
  const diffs = all
    .slice(0, MOST_FIXES)
    .flatMap(({ diff }) => ['', ...diff.trimEnd().split(/\r?\n/).map(printable).map(paint)]);
  const more = all.length > MOST_FIXES ? ['', `${all.length - MOST_FIXES} more in \`--format json\`.`] : [];
  const [heading, which] = all.length === 1 ? ['A possible fix.', 'it'] : ['Possible fixes.', 'any one'];
  return [
    '',
    `${colors.bold(heading)} With ${which}, every test passes, which does not make it right.`,
    ...diffs,
    ...more,
  ];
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

export function renderRanking(
  data: LocateData,
  linesOf: (file: string) => LineIndex | undefined,
  { color = false, width: given = WIDTH, top = TOP }: RankingOptions,
): string {
  const { combined, ...others } = data.rankings;
  if (data.failures.length === 0) return '';
  const [colors, width] = [picocolors.createColors(color), Math.max(given, 40)];
  const shown = combined.slice(0, top);
  const margin = Math.max(0, ...shown.map((suspect) => placesOf(suspect).length)) + 2;
  const indent = (row: string): string => ' '.repeat(margin) + row;

  // Tied statements of one function, with the same evidence, are read together.
  const alike = groupBy(shown, (each) =>
    JSON.stringify([
      each.rank,
      each.file,
      each.function,
      each.group,
      each.reasons,
      data.level !== 'statement' && each.line,
    ]),
  );
  const blocks = [...alike.values()].flatMap((group) => {
    const [first] = group;
    const lines = group.map(({ line, statement }) => statement?.line ?? line);
    const place = placeOf(first, data.level);
    const text = linesOf(first.file);
    const about = [
      first.function ? `in ${first.function}` : data.level === 'function' && 'at the top level',
      data.combination === 'model' ? `chance ${percent(first.score)}` : `score ${first.score.toFixed(2)}`,
      first.group && `for group ${first.group}`,
      first.tied > 1 && `${group.length < first.tied ? `${group.length} of ` : ''}${first.tied} tied`,
    ];
    return [
      '',
      `${colors.bold(placesOf(first).padEnd(margin) + printable(place))}  ${colors.dim(printable(about.filter(Boolean).join(', ')))}`,
      ...(text
        ? codeFrame(text, lines, colors, width - margin)
        : lines.length > 1
          ? [`lines ${lines.join(', ')}`]
          : []
      ).map(indent),
      ...first.reasons.map((reason) => indent(colors.cyan(fit(`- ${printable(reason)}`, width - margin).text))),
    ];
  });

  const names = Object.keys(others).filter((name) => others[name].length > 0);
  const by = names.length > MOST_TECHNIQUES ? `${names.length} techniques` : names.join(', ');
  const last = shown.at(-1);
  const stillTied = last ? last.rank + last.tied - 1 - shown.length : 0;
  const rest = combined.length - shown.length;
  const rows = [
    ...failures(data, colors, width),
    ...[...cutNote(data), ...rerunNote(data)].map(colors.dim),
    ...(shown.length > 0
      ? ['', `Most suspect ${data.level}s${data.combination === 'model' ? '' : `, by ${by}`}:`, ...blocks]
      : []),
    ...(rest > 0
      ? [
          '',
          `${rest} more${stillTied > 0 ? `, of which ${stillTied} tied at ${placesOf(last!)}` : ''}; \`--top N\` shows them.`,
        ]
      : []),
    ...fixes(data, colors),
  ];
  return `${rows.join('\n')}\n`;
}
