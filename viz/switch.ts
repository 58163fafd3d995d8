// Critical predicates and forced runs, for the terminal.
import { structuredPatch } from 'diff';
import picocolors from 'picocolors';
import type { Explained } from '../predswitch/explain.ts';
import type {
  Changed,
  Critical,
  ForcedRun,
  Lead,
  Quoted,
  Searched,
  SwitchData,
  Together,
} from '../predswitch/result.ts';
import type { Outcome, TestResult } from '../runners/rerun/outcome.ts';
import type { SliceLine } from '../slicer/result.ts';
import { groupBy } from '../support/maps.ts';
import { shellWord } from '../support/shell.ts';
import { clip, ordinal, plural } from '../support/wording.ts';
import { fit } from './fit.ts';
import { printable } from './printable.ts';
import { WIDTH, type Colors, type TextOptions } from './style.ts';
import { listings } from './terminal.ts';

const MOST_EXPLAINED = 3;
const MOST_STATEMENTS = 8;
const MOST_PLACES = 8;
const MOST_RESULTS = 20;
const MOST_DIFF_LINES = 40;
/** Past this many changed lines, finding the shortest difference takes too long. */
const MOST_EDITS = 2000;

const VERBS: Record<Outcome, string> = {
  passed: 'passes',
  failed: 'fails',
  crashed: 'crashes',
  'timed-out': 'does not end',
  'not-reached': 'never comes to a forced predicate',
};

export const flagsOf = (test: string | undefined, forces: string[]): string =>
  printable(
    [
      ...(test === undefined ? [] : [`--test ${shellWord(test)}`]),
      ...forces.map((force) => `--force ${shellWord(force)}`),
    ].join(' '),
  );

const whoIs = (test: string | undefined): string => (test === undefined ? 'The program' : `"${test}"`);
export const verbOf = (test: string | undefined, outcome: Outcome): string =>
  outcome === 'passed' && test === undefined ? 'succeeds' : VERBS[outcome];
export const verdictOf = (test: string | undefined, outcome: Outcome): string =>
  `${whoIs(test)} ${verbOf(test, outcome)}.`;
const gist = (message: string, width: number): string =>
  fit(printable(message.replace(/\s+/g, ' ').trim()), width).text;

function flipOf({ instance, instances, setUp, expression, file, line, original }: Critical | Lead): string {
  const which = instances === 1 ? '' : `the ${ordinal(instance)} evaluation of `;
  const when = setUp ? ', before the test starts,' : '';
  return `${which}\`${expression}\` at ${file}:${line}${when} is ${!original}`;
}

export const claimOf = (critical: Critical): string =>
  `${whoIs(critical.test)} ${verbOf(critical.test, 'passed')} if ${flipOf(critical)}.`;

function jointClaimOf(test: string | undefined, { expression, file, line, outcome }: Together): string {
  const how = outcome === 'flip' ? 'flipped' : outcome;
  return `${whoIs(test)} ${verbOf(test, 'passed')} if every evaluation of \`${expression}\` at ${file}:${line} is ${how}.`;
}

function leadClaimOf(test: string | undefined, lead: Lead): string {
  const where = lead.failsAt ? `, at ${lead.failsAt.file}:${lead.failsAt.line}` : '';
  return `A lead: ${test === undefined ? 'the program' : whoIs(test)} gets past the failing assertion if ${flipOf(lead)}, and fails later${where}.`;
}

function nearMisses({ test, together = [], leads = [] }: Searched, colors: Colors, width: number): string[] {
  const repeat = (force: string): string => `To repeat it: ${colors.cyan(flagsOf(test, [force]))}`;
  return [
    ...together.flatMap((each) => [
      colors.bold(printable(jointClaimOf(test, each))),
      `That changes ${plural(each.changed, 'outcome')}. ${repeat(each.force)}`,
      '',
    ]),
    ...leads.flatMap((each) => [
      colors.bold(printable(leadClaimOf(test, each))),
      `  ${gist(each.message, width - 2)}`,
      repeat(each.force),
      '',
    ]),
  ];
}

function placesIn(lines: SliceLine[], home: string): string {
  const shown = lines.slice(0, MOST_PLACES);
  const parts = [...groupBy(shown, ({ file }) => file)].map(([file, own]) => {
    const numbers = own.map(({ line }) => line).join(', ');
    return file === home ? `line${own.length > 1 ? 's' : ''} ${numbers}` : `${file}:${numbers}`;
  });
  return parts.join('; ') + (lines.length > shown.length ? ` and ${lines.length - shown.length} more` : '');
}

function partingOf({ parting, file }: Critical): string[] {
  const row = (label: string, next: Quoted | null, more: SliceLine[]): string => {
    const start = next ? `goes on with ${placesIn([next], file)}, \`${next.text}\`` : 'evaluates nothing more here';
    return `  ${label} ${start}${more.length > 0 ? `; it runs more of ${placesIn(more, file)}` : ''}`;
  };
  return [
    row('as it is, the run', parting.original, parting.moreInOriginal),
    row('flipped, it', parting.switched, parting.moreInSwitched),
  ];
}

function details({ critical, slicing }: Explained, colors: Colors, width: number): string[] {
  const graph = slicing.graph({ maxNodes: MOST_STATEMENTS });
  const near = graph.nodes().map((id) => graph.node(id));
  const lines = slicing
    .explain()
    .filter(
      (each) => each.reason === 'asked' || near.some(({ file, line }) => file === each.file && line === each.line),
    );
  const { slice, force, test } = critical;
  const whole = `--predicate ${shellWord(force.replace(/=\w+$/, ''))}`;
  const share =
    lines.length < slice.length
      ? `The nearest ${lines.length} of the ${slice.length} lines in its slice (\`slice ${whole}\` shows all):`
      : 'Its slice:';
  return [
    '',
    'The runs part there:',
    ...partingOf(critical).map(printable),
    '',
    printable(share),
    ...listings(lines, colors, width, {
      home: critical.file,
      gap: lines.length < slice.length ? 'not shown' : undefined,
    }).slice(1),
    '',
    `To repeat it: ${colors.cyan(flagsOf(test, [force]))}`,
  ];
}

function endingOf(
  { test, message, tried, total, ending, outcomes, together }: Searched,
  found: number,
  order: SwitchData['order'],
  width: number,
): string[] {
  const how = order === 'distance' ? 'nearest to the failure first' : 'last executed first';
  const spread = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome.replace('-', ' ')}`);
  const count = `Tried ${tried} of ${plural(total, 'instance')}, ${how}${tried > 0 ? `: ${spread.join(', ')}` : ''}.`;
  const skipping = (outcomes.passed ?? 0) - found;
  const rest = {
    found: tried < total ? ['`--all` tries the rest.'] : [],
    exhausted:
      found > 0 || together
        ? []
        : ['The fault may be in a value, or need several flips; `whyslice slice` and `locate` do not depend on one.'],
    budget: ['The budget ran out; `--budget SECONDS` and `--max-runs N` set it.'],
    interrupted: ['The search was interrupted.'],
    flaky: ['It did not run the same way with nothing flipped, so nothing is claimed.'],
    untraceable: ['It was killed, and is not traced.'],
  }[ending];
  return [
    ...(found > 0
      ? []
      : [
          printable(
            `${together ? 'No single flip was enough' : 'No critical predicate was found'} for ${test === undefined ? 'the program' : `"${test}"`}.`,
          ),
          `  ${gist(message, width - 2)}`,
        ]),
    ...(total > 0 || ending === 'exhausted' ? [count] : []),
    ...(skipping > 0 && ending !== 'flaky'
      ? [`Of those that passed, ${skipping} skipped the failing assertion or did not pass again.`]
      : []),
    ...rest,
  ];
}

export function renderSearch(
  searches: Searched[],
  all: Explained[],
  order: SwitchData['order'],
  { color = false, width = WIDTH }: TextOptions,
): string {
  const colors = picocolors.createColors(color);
  const blocks = searches.map((searched) => {
    const own = all.filter(({ critical }) => critical.test === searched.test);
    const rows = own.flatMap((each) => {
      const { original, operands, force, test } = each.critical;
      const because = operands.map(({ expression, value }) => `${expression} was ${value}`).join(' and ');
      return [
        colors.bold(printable(claimOf(each.critical))),
        printable(`It was ${original}${because && ` because ${because}`}.`),
        ...(all.indexOf(each) < MOST_EXPLAINED
          ? details(each, colors, Math.max(width, 40))
          : [colors.cyan(flagsOf(test, [force]))]),
        '',
      ];
    });
    return [
      ...rows,
      ...nearMisses(searched, colors, Math.max(width, 40)),
      ...endingOf(searched, own.length, order, Math.max(width, 40)),
    ].join('\n');
  });
  return blocks.length === 0 ? '' : `${blocks.join('\n\n')}\n`;
}

function outputChanges({ before, after }: NonNullable<ForcedRun['output']>, colors: Colors, width: number): string[] {
  if (before === after) return [before === '' ? 'It prints nothing, as before.' : 'Its output is the same.'];
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MOST_EDITS });
  const lines = patch?.hunks
    .flatMap((hunk, i) => [...(i > 0 ? [' …'] : []), ...hunk.lines])
    .filter((line) => line[0] !== '\\');
  const all = lines ?? after.split('\n').map((line) => `+${line}`);
  const paint = (line: string): string =>
    (line[0] === '+' ? colors.green : line[0] === '-' ? colors.red : colors.dim)(line);
  const shown = all
    .slice(0, MOST_DIFF_LINES)
    .map((line) => `  ${paint(fit(`${line[0]} ${printable(line.slice(1))}`, width - 2).text)}`);
  return [
    'Its output changes:',
    ...shown,
    ...(all.length > shown.length ? [`  and ${all.length - shown.length} more lines`] : []),
  ];
}

function resultOf({ test, before, after, message }: Changed, colors: Colors, width: number): string[] {
  const verb = (outcome: Outcome): string => verbOf(test, outcome);
  const text =
    before === after
      ? `still ${verb(after)}`
      : after === 'not-reached'
        ? verb(after)
        : `now ${verb(after)}; unforced, it ${verb(before)}`;
  const paint = after === 'passed' ? colors.green : colors.red;
  return [
    colors.bold(paint(printable(`${clip(whoIs(test), width)} ${text}.`))),
    ...(message ? [`  ${gist(message, width - 2)}`] : []),
  ];
}

export function renderVerdict(
  test: string | undefined,
  { outcome, message }: TestResult,
  { color = false, width = WIDTH }: TextOptions,
): string[] {
  return [
    picocolors.createColors(color).bold(printable(verdictOf(test, outcome))),
    ...(message ? [`  ${gist(message, width - 2)}`] : []),
  ];
}

export function renderForced(
  { forces, results, output }: ForcedRun,
  { color = false, width = WIDTH }: TextOptions,
): string {
  const colors = picocolors.createColors(color);
  if (results.length === 0) return 'Nothing is claimed, as no run could be repeated with nothing forced.\n';
  const telling = results.filter(({ before, after }) => results.length === 1 || before !== after || after !== 'passed');
  const shown = telling
    .toSorted((a, b) => Number(a.before === a.after) - Number(b.before === b.after))
    .slice(0, MOST_RESULTS);
  const rows = [
    ...forces.map(({ force, changed }) => {
      const effect =
        changed === null
          ? 'was never reached'
          : changed === 0
            ? 'changed nothing: that was its outcome anyway'
            : `changed ${plural(changed, 'outcome')}`;
      return printable(`${force} ${effect}.`);
    }),
    ...shown.flatMap((each) => resultOf(each, colors, width)),
    ...(telling.length > shown.length ? [`And ${telling.length - shown.length} more.`] : []),
    ...(results.length > telling.length
      ? [`${plural(results.length - telling.length, telling.length > 0 ? 'other test' : 'test')} still passed.`]
      : []),
    ...(output ? outputChanges(output, colors, width) : []),
  ];
  return `${rows.join('\n')}\n`;
}

/** What the search for one failure has found, in sentences. */
export function summaryOf({ critical, searches, order }: SwitchData, test: string | undefined): string[] {
  const own = critical.filter((each) => each.test === test);
  const searched = searches.find((each) => each.test === test);
  const others =
    searches.length > 1
      ? [`This page is about the first of ${searches.length} failures; \`--test NAME\` picks another.`]
      : [];
  return [
    ...own.map(claimOf),
    ...(searched?.together ?? []).map((each) => jointClaimOf(test, each)),
    ...(searched?.leads ?? []).map((each) => leadClaimOf(test, each)),
    ...(searched ? [endingOf(searched, own.length, order, WIDTH).join(' '), ...others] : []),
  ];
}
