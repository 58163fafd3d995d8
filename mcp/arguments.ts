// The arguments of the tools. They have the library's names, and each refusal says what to send instead.
import { z } from 'zod';
import { ORDERS } from '../predswitch/result.ts';
import { DIRECTIONS, KINDS } from '../slicer/result.ts';
import { nearest } from '../support/nearest.ts';

const send = (what: string): { error: string } => ({ error: `send ${what}` });

const text = (example: string, meaning: string): z.ZodOptional<z.ZodString> =>
  z
    .string(send(`a string, such as ${JSON.stringify(example)}`))
    .optional()
    .describe(meaning);

const texts = (example: string[], meaning: string): z.ZodOptional<z.ZodArray<z.ZodString>> => {
  const refusal = send(`a list of strings, such as ${JSON.stringify(example)}`);
  return z.array(z.string(refusal), refusal).optional().describe(meaning);
};

const count = (meaning: string): z.ZodOptional<z.ZodInt> =>
  z.int(send('a whole number from 1')).min(1).optional().describe(meaning);

const seconds = (meaning: string): z.ZodOptional<z.ZodNumber> =>
  z.number(send('a number of seconds above 0')).positive().optional().describe(meaning);

const flag = (meaning: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean(send('true or false')).optional().describe(meaning);

const choice = <const Choices extends readonly string[]>(
  choices: Choices,
  meaning: string,
): z.ZodOptional<z.ZodType<Choices[number]>> =>
  z
    .enum(choices, send(`one of ${choices.map((each) => `"${each}"`).join(', ')}`))
    .optional()
    .describe(meaning);

function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const names = Object.keys(shape);
  const refusalOf = (key: string): string => {
    const [near] = nearest(key, names);
    return `there is no argument \`${key}\`; send ${near ? `\`${near}\`` : `only ${names.join(', ')}`}`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(refusalOf).join('. ') : undefined),
  });
}

const SUBJECT = {
  command: texts(
    ['npx', 'vitest', 'run'],
    'The test command or any Node command, as words: ["npx", "vitest", "run", "test/cart.test.ts"]. No shell reads it. The default is the last one, and at first `npm test`.',
  ),
  program: text('app.js', 'A JavaScript or TypeScript file to run, in place of a command.'),
  cwd: text('packages/core', "Where it runs, and what paths start from. It must be inside the server's folder."),
  test: text('adds tax', 'Only the tests with this name, or with this in their name.'),
  include: texts(['node_modules/qs'], 'Globs of files to trace as well, such as a package.'),
  exclude: texts(['src/generated'], 'Globs of files to leave untraced.'),
  timeout: seconds('Kills the test command after this many seconds.'),
};

const RECORDED = {
  ...SUBJECT,
  trace: text('app.trace', 'A trace that `whyslice run --out` has saved, to read in place of a run.'),
  last: flag('Only asks the open recording, and never runs anything.'),
};

const PLACE = 'FILE:LINE:EXPRESSION, such as "src/cart.ts:27:order.total"';
const at = z.union(
  [z.string(), z.strictObject({ file: z.string(), line: z.int().min(1), expression: z.string().optional() })],
  send(PLACE),
);
const occurrence = count('Which execution of the line, from 1. The default is the last, in a failing test if any.');
const where = text('items.length === 0', 'Only the executions at which this JavaScript expression is truthy.');
const since = text('HEAD', 'A git commit at which the tests passed.');
const lines = flag('Lists every line of the slice, which may be hundreds, in place of its story.');

export const LOCATE = argumentsOf({
  ...SUBJECT,
  since: since.describe('A git commit at which the tests passed. Finds the fewest changes since then that break them.'),
  rerun: flag(
    'With false, no branch is flipped and no mutant tried. That is quicker and less exact, and finds no fix.',
  ),
  budget: seconds('The most seconds to spend on flips and mutants. The default is 30.'),
  top: count('How many suspects to show with their evidence.'),
});

export const SLICE = argumentsOf({
  at: at.optional().describe(`The value to explain: ${PLACE}. Without it, what the failing test found wrong.`),
  occurrence,
  where,
  whyNot: text(
    'src/cart.ts:14',
    'FILE:LINE of a line that did not run. Explains the condition that kept it from running.',
  ),
  predicate: text('src/cart.ts:14#2', 'FILE:LINE[:COLUMN][#N] of a condition. Explains its Nth outcome.'),
  written: text('Total: 105', 'Explains the standard output or HTTP response that holds this text.'),
  process: count('Which process of the run, as `values` numbers them.'),
  kind: choice(KINDS, 'Follows `data` alone, control too (`full`), or also the writes that were skipped (`relevant`).'),
  direction: choice(DIRECTIONS, 'With `forward`, lists what the value has affected.'),
  lines,
  ...RECORDED,
});

export const WHY = argumentsOf({
  entry: z.int(send('the number of an entry of the last story, such as 3')).min(1).describe('Its number in the story.'),
  lines,
});

export const VALUES = argumentsOf({
  at: at.describe(`The expression, which must be on that line or be a variable in scope there: ${PLACE}.`),
  where,
  distinct: flag('One row for each value, in place of one for each run of equal values.'),
  top: count('How many rows to show. The default is 20.'),
  ...RECORDED,
});

export const DIFF = argumentsOf({
  against: z
    .union([z.string(), z.int().min(1)], send("a passing test's name, or the number of an occurrence"))
    .optional()
    .describe('The passing test; with `at`, the good occurrence. The default is the most similar.'),
  at: at.optional().describe(`Compares two executions of this in place of two tests: ${PLACE}.`),
  occurrence,
  where,
  since: since.describe('A git commit. Compares the failing test with its own run there.'),
  top: count('How many differences of each kind to show.'),
  ...RECORDED,
});

export const SWITCH = argumentsOf({
  force: z
    .union([z.string(), z.array(z.string())], send('FILE:LINE[:COLUMN][#N]=true|false|flip, or a list of those'))
    .optional()
    .describe('Runs once with these outcomes, in place of a search. "src/a.ts:6#3=true" forces the third evaluation.'),
  at: at.optional().describe(`For a program that throws nothing, the value that is wrong: ${PLACE}.`),
  expect: text('95', 'What the value of `at` should be, as a JavaScript literal.'),
  occurrence,
  all: flag('Goes on after the first flip that makes the test pass.'),
  order: choice(ORDERS, 'Which evaluations are tried first. The default is `distance`, the nearest to the failure.'),
  budget: seconds('The most seconds to spend on flips. The default is 30.'),
  maxRuns: count('The most flips to try.'),
  ...SUBJECT,
});
