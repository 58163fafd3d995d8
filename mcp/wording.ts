// Answers are written for the command line, and the help of a problem for the library. An agent has tools and arguments.
import type { AnyProblem } from '../support/problem.ts';

/** Whole phrases only, as an answer also quotes the user's code, which may have `--i` in it. */
const PHRASES: [string | RegExp, string][] = [
  ['`whyslice why N` goes on from an entry', '`why` with `entry: N` goes on from an entry'],
  ['; `--lines` lists all; `-o report.html` explores.', '; `lines: true` lists all.'],
  ['`--top N` shows', '`top: N` shows'],
  ['`--test NAME`', '`test: "NAME"`'],
  ['`--distinct` or `--where`', '`distinct` or `where`'],
  ['`--budget SECONDS` and `--max-runs N`', '`budget` and `maxRuns`'],
  ['`--budget SECONDS`', '`budget`'],
  ['`--all` tries', '`all: true` tries'],
  ['`whyslice slice` and `locate`', '`slice` and `locate`'],
  [
    '`--since HEAD` finds the change to blame, and `--no-since` ignores them.',
    '`since: "HEAD"` finds the change to blame.',
  ],
  [/ `--no-cut` counts it\.| `--no-resume` starts afresh\./g, ''],
  [/`--format json` lists (\d+) more/g, 'There are $1 more'],
  [/ (?:in `--format json`|which `--format json` lists)/g, ''],
];

/** A word as `shellWord` writes it. */
const WORD = String.raw`(?:'(?:[^']|'\\'')*'(?!\\)|[^\s'\`]+)`;
const FLAG = new RegExp(`--(at|test|force|predicate|occurrence|process) (${WORD})`, 'g');
const SUGGESTED = new RegExp(
  `(?<=To repeat it: |^ *(?:whyslice slice )?|\\(\`slice )--(?:at|test|force|predicate) .*?(?=\` shows all|$)`,
  'gm',
);

function inJson(flags: string): string {
  const entries = [...flags.matchAll(FLAG)].map(([, name, word]) => {
    const value = word.replace(/^'(.*)'$/, '$1').replaceAll("'\\''", "'");
    return [name, name === 'occurrence' || name === 'process' ? Number(value) : value];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

export const inArguments = (answer: string): string =>
  PHRASES.reduce((text, [before, after]) => text.replaceAll(before, after), answer)
    .replace(SUGGESTED, inJson)
    .replace(/^( *)whyslice slice (?=\{)/gm, '$1slice ');

/** Some help names a command that is no tool. */
const helpFor = (help: string): string =>
  help
    .replace(/give the test command in place of `\{ last \}`/i, (all) => `${all[0] === 'G' ? 'S' : 's'}end \`command\``)
    .replace(/(?<!Did you mean )`(locate|slice|values)\(\)`/g, '`$1`')
    .replace(/(?<!Did you mean )`doctor\(\)`/g, '`whyslice doctor` in a shell');

export const problemFor = (problem: AnyProblem): AnyProblem =>
  problem.help === undefined ? problem : { ...problem, help: helpFor(problem.help) };

export function sentenceOf(severity: string, { message, place, help }: AnyProblem): string {
  const where = place && ` (${[place.file, place.line].filter(Boolean).join(':')})`;
  return `${severity}: ${message}${where ?? ''}${help === undefined ? '' : `\n  ${help}`}`;
}
