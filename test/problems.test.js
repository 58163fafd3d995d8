import fs from 'node:fs';
import path from 'node:path';
import * as prettier from 'prettier';
import t from 'tap';
import ts from 'typescript';
import { PROBLEMS } from '../dist/support/problem-codes.js';
import { slice, WhysliceError } from '../dist/index.js';
import { inFlags } from '../dist/viz/flags.js';
import { project, ROOT, whyslice } from './support/project.js';

/** The strings of a source file. What a template inserts stands as `X`. */
function stringsOf(file) {
  const strings = [];
  const visit = (node) => {
    if (ts.isStringLiteralLike(node)) strings.push(node.text);
    if (ts.isTemplateExpression(node))
      strings.push([node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join('X'));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, fs.readFileSync(path.join(ROOT, file), 'utf8'), ts.ScriptTarget.Latest));
  return strings;
}

const strings = JSON.parse(fs.readFileSync(path.join(ROOT, 'tsconfig.json'), 'utf8'))
  .include.flatMap((name) =>
    name.endsWith('.ts')
      ? [name]
      : fs.readdirSync(path.join(ROOT, name), { recursive: true }).map((file) => path.join(name, file)),
  )
  .filter((file) => /\.tsx?$/.test(file) && path.basename(file) !== 'problem-codes.ts')
  .flatMap((file) => stringsOf(file).map((text) => ({ folder: file.split(path.sep)[0], text })));
const textsOf = (isWanted) => strings.filter(({ folder }) => isWanted(folder)).map(({ text }) => text);
const library = textsOf((folder) => !['cli', 'mcp', 'viz'].includes(folder));
const flags = new Set(
  textsOf((folder) => folder === 'cli').flatMap((text) => /^(?:-\w, )?(--[a-z-]+)(?: <|$)/.exec(text)?.[1] ?? []),
);
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

t.test('docs/problems.md lists the catalogue', async (t) => {
  const file = path.join(ROOT, 'docs/problems.md');
  const rows = [
    '# Problems',
    '',
    '<!-- Generated from `PROBLEMS` by `UPDATE=1 node test/problems.test.js`. -->',
    '',
    'Every error, warning and note has a code, which [the library](library.md#errors) gives as `problem.code`. Codes keep',
    'their names, and a later release may add more. An error prevents an answer, a warning comes with one, and a note is',
    'told while work goes on. "Either" is an error where it prevents an answer, and a warning elsewhere.',
  ];
  let last;
  for (const [code, { group, severity, meaning }] of Object.entries(PROBLEMS)) {
    if (group !== last) rows.push('', `## ${group}`, '', '| Code | Is | Meaning |', '| - | - | - |');
    rows.push(`| \`${code}\` | ${severity} | ${meaning} |`);
    last = group;
  }
  const page = await prettier.format(rows.join('\n'), { ...(await prettier.resolveConfig(file)), filepath: file });
  if (process.env.UPDATE) fs.writeFileSync(file, page);
  t.equal(fs.readFileSync(file, 'utf8'), page, 'UPDATE=1 writes it again');
});

t.test('every code is used', async (t) => {
  const used = new Set(textsOf(() => true));
  const unused = Object.keys(PROBLEMS).filter((code) => !used.has(code));
  t.same(unused, []);
});

t.test('the library names no flag and no command of whyslice', async (t) => {
  // Only the command line starts a worker, and the others are flags of other tools.
  const foreign = /`(?:whyslice worker|git|lcov|node|redis-cli|COVERAGE_CORE=\w+|coverage) [^`]*`/g;
  const prose = library.filter((text) => /[a-z]{2} [a-z`]/.test(text) && !text.includes('\n'));
  const naming = prose.filter((text) => {
    const own = text.replace(foreign, '');
    return /`whyslice \w/.test(own) || flagsIn(own).some((flag) => flags.has(flag));
  });
  t.same(naming, []);
});

t.test('every option that help names has a flag', async (t) => {
  // `ids` is in an example of a value.
  const helps = library.filter((text) => /`(?:\w+\()?\{ (?!ids:)\w/.test(text));
  t.ok(helps.length > 50);
  for (const help of helps.map(inFlags)) {
    t.notMatch(help, /`(?:\w+\()?\{ /);
    const unknown = flagsIn(help).filter((flag) => !flags.has(flag));
    t.same(unknown, [], help);
  }
});

t.test('help is turned into flags', async (t) => {
  for (const [help, expected = help] of [
    ["`{ at: 'a, b.js:3', occurrence: 2 }`", '`--at a, b.js:3 --occurrence 2`'],
    ["`{ where: 'n === 0' }`, `{ rerun: false }`", "`--where 'n === 0'`, `--no-rerun`"],
    ["`run({ out: 'FILE', program: 'PROGRAM' })`", '`whyslice run --out FILE PROGRAM`'],
    ["`locate({ command: ['npm', 'test'] })` or `doctor()`", '`whyslice locate -- npm test` or `whyslice doctor`'],
    ['`{ total }`, `{ at, total }` and `main()`'],
    ['Did you mean `run()`?'],
  ])
    t.equal(inFlags(help), expected);
});

t.test('a field without an output', async (t) => {
  const cwd = project({ 'app.js': 'console.log(1);' });
  const error = await slice({ cwd, program: 'app.js', field: 'a' }).catch((error) => error);
  t.ok(error instanceof WhysliceError);
  t.same(error.problem, { code: 'usage', message: 'A field needs an output', help: "Add `{ written: 'TEXT' }`." });
  t.match(await whyslice(cwd, 'slice', 'app.js', '--field', 'a'), { stderr: /help: Add `--output TEXT`\./ });
});
