import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { project, whyslice } from './support/project.js';

const cwd = project({
  'app.js': [
    'const total = 5;',
    '',
    'if (total > 10) {',
    '  console.log("big");',
    '}',
    'function unused() {',
    '  return total;',
    '}',
    '// a comment',
    'process.exit(3);',
    'console.log(total);',
  ],
  'broken.js': ['const a = 1;', 'const b = (a + ;'],
  'other.js': ['const alone = 1;'],
  'notes.txt': 'not a trace at all, but long enough',
});

const at = (criterion) => ['slice', 'app.js', '--at', criterion];
const refusals = [
  [at('app.js:4'), /Line 4 never ran: the condition `total > 10` at app.js:3 was false, as total = 5/],
  [at('app.js:7:total'), /its function, `unused`, was never called/],
  [at('app.js:11:total'), /ended with exit code 3 before it/],
  [at('app.js:2'), /Line 2 is blank[^]*nearest line with code is 3/],
  [at('app.js:9'), /Line 9 has no code that runs/],
  [at('app.js:99'), /app.js has only 11 lines/],
  [at('app.js:3:totl'), /no variable `totl`[^]*Did you mean `total`\?/],
  [at('app.js:3:total + 1'), /`total \+ 1` is not part of this line/],
  [at('ap.js:1'), /There is no file ap.js[^]*Did you mean app.js\?/],
  [at('other.js:1'), /never loaded other.js/],
  [at('app.js'), /does not name a line/],
  [[...at('app.js:1'), '--occurrence', '2'], /no occurrence 2: line 1 ran once/],
  [[...at('app.js:1'), '--occurrence', '0'], /whole number from 1/],
  [[...at('app.js:1'), '--kind', 'thin'], /full, data/],
  [[...at('app.js:1'), '-o', 'other.js', '--format', 'json'], /will not write over other.js/],
  [[...at('app.js:1'), '-o', 'graph.png'], /Cannot tell the format/],
  [[...at('app.js:1'), '-o', 'nowhere/graph.svg'], /Cannot write to the folder/],
  [['slice', 'broken.js'], /Syntax error[^]*at broken.js:2:16\n {2}2 \| const b = \(a \+ ;\n {4}\| {16}\^/],
  [['slice', 'missing.js'], /There is no file missing.js/],
  [['slice'], /There is nothing to run/],
  [['slice', 'app.js', 'input.txt'], /-- node app.js input.txt/],
  [['slice', '--trace', 'notes.txt'], /not a whyslice trace/],
  [['run', 'app.js', '--out', 'other.js'], /other.js exists, and is not a trace/],
  [['run', '--', 'no-such-command'], /Cannot start `no-such-command`/],
  [['run', '--', 'env', 'NODE_OPTIONS=', process.execPath, 'other.js'], /No Node process checked in/],
];

for (const [args, message] of refusals) {
  t.test(args.join(' ').replace(process.execPath, 'node'), async (t) => {
    const { status, stdout, stderr } = await whyslice(cwd, ...args);
    t.equal(status, 2);
    t.equal(stdout, '');
    t.match(stderr, message);
    t.notMatch(stderr, /^\s+at .*\(.*:\d+:\d+\)$/m, 'no stack');
  });
}

t.test('no refusal changed a file', async (t) => {
  t.equal(fs.readFileSync(path.join(cwd, 'other.js'), 'utf8'), 'const alone = 1;\n');
});

t.test('a file that cannot be instrumented runs plain, unless --strict', async (t) => {
  const folder = project({
    'app.js': ['require("v8").setFlagsFromString("--allow-natives-syntax");', 'console.log(require("./native.js"));'],
    'native.js': ['module.exports = %IsSmi(1);'],
  });
  t.match(await whyslice(folder, 'run', 'app.js'), {
    status: 0,
    stdout: 'true\n',
    stderr: /warning: native.js cannot be/,
  });
  t.match(await whyslice(folder, 'run', 'app.js', '--strict'), { status: 2, stdout: /^$/, stderr: /error: native.js/ });
});

t.test('a run with nothing to slice from exits with 1, and still prints JSON', async (t) => {
  const { status, stdout } = await whyslice(cwd, 'slice', 'other.js', '--format', 'json');
  t.equal(status, 1);
  t.match(JSON.parse(stdout), { version: 1, criteria: { length: 0 }, lines: { length: 0 } });
});
