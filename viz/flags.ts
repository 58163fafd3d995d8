// The help of a problem names the library's options and functions. Whoever reads it as text uses the command line.

/** These have the flag of the same name, as `whyNot` has `--why-not`. */
const ALIKE =
  `against at combine diff direction exclude expect fault field force from graph include inputs keepLast kind
  last level mode occurrence out queue rerun seed since source statements strict technique test through timeout trace valueBudget
  where whyNot`.split(/\s+/);

/** The options that help may name. A program is an operand, and so has no flag. */
const FLAGS = new Map([
  ...ALIKE.map((name) => [name, `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`] as const),
  ['written', '--output'],
  ['command', '--'],
  ['program', ''],
]);

const COMMANDS = new Set(['doctor', 'locate', 'run', 'slice', 'values']);

/** Where the command line differs by more than a name. */
const PHRASES = [
  ["`{ expectedOutput: 'TEXT' }`", '`--expect-output FILE`'],
  ['`{ force }` needs', '`--force` and `--interactive` need'],
  [
    "`slice({ program: 'PROGRAM', at: 'FILE:LINE:EXPRESSION', emit: true })`",
    '`whyslice slice PROGRAM --at FILE:LINE:EXPRESSION --emit sliced.js`',
  ],
  ['the JSON that `locate()` renders', 'what `whyslice locate -o ranking.json` writes'],
  ['`locate()` renders a ranking as JSON', '`whyslice locate -o ranking.json` writes a ranking'],
  ['`locate({ from })`', '`locate --from`'],
  ['List every file in `{ from }`', 'For a second file, repeat `--from`'],
  ['in `{ from }` too', 'with a further `--from`'],
  ['or a command with its arguments, as in', 'or put a command with its arguments after `--`, as in'],
  [
    "`{ command }` is a list of words, such as `['node', 'app.js']` or `['npm', 'start']`",
    'After `--` comes a command, such as `node app.js` or `npm start`',
  ],
];

/** A suggestion quotes the user's code, which may look like a call or an option. */
const MENTION = /(?<!Did you mean )`(?:(\w+)\((?:\{ ([^`]+) \})?\)|\{ ([^`]+) \})`/g;

function wordsOf(option: string): string | undefined {
  const [, name, value = ''] = /^(\w+)(?:: (.+))?$/.exec(option) ?? [];
  const flag = FLAGS.get(name);
  if (flag === undefined) return undefined;
  if (value === 'false') return flag.replace('--', '--no-');
  if (value.startsWith('[')) return `${flag} ${value.slice(2, -2).split("', '").join(' ')}`;
  return `${flag} ${name === 'where' ? value : value.replace(/^'(.*)'$/, '$1')}`.trim();
}

/** Turns `{ at: 'FILE:LINE' }` into `--at FILE:LINE`, and `locate()` into `whyslice locate`. Unknown names stay. */
export function inFlags(help: string): string {
  const phrased = PHRASES.reduce((text, [library, commandLine]) => text.replace(library, commandLine), help);
  return phrased.replace(MENTION, (mention, command?: string, passed?: string, alone?: string) => {
    const words = (passed ?? alone)?.split(/, (?=\w+(?:: |, |$))/).map(wordsOf) ?? [];
    if (words.includes(undefined) || (command !== undefined && !COMMANDS.has(command))) return mention;
    return `\`${[...(command === undefined ? [] : ['whyslice', command]), ...words].join(' ')}\``;
  });
}
