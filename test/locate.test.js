import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import t from 'tap';
import { locate } from '../dist/index.js';
import { CLI, linesOf, project, ROOT, start, whyslice } from './support/project.js';
import { withModules } from './support/runners.js';
import { SLOW } from './support/thorough.js';

const SARIF_SCHEMA = path.join(ROOT, 'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json');
const HEAD = "const test = require('node:test'), assert = require('node:assert'), lib = require('./lib.js');";
const locateIn = (cwd, options) =>
  locate({ cwd, command: [process.execPath, 'test.js'], output: 'ignore', rerun: false, values: false, ...options });
const scoresOf = (ranking) => Object.fromEntries(ranking.map(({ line, score }) => [line, Number(score.toFixed(2))]));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

const setMax = project({
  'lib.js': [
    'exports.setMax = function setMax(x, y, max = { value: 0, notes: [] }) {',
    '  max.value -= x;',
    '  if (max.value < y) {',
    '    max.value = y;',
    '    if (x * y < 0)',
    '      max.notes.push("different signs");',
    '  }',
    '  return max.value;',
    '};',
  ],
  'test.js': [
    HEAD,
    'for (const [x, y] of [[3, 1], [5, -4], [0, -4], [0, 7], [-1, 3]])',
    '  test(`${x},${y}`, () => assert.equal(lib.setMax(x, y), Math.max(x, y)));',
  ],
});

t.test('every technique, on the setMax example', async (t) => {
  const found = await locateIn(setMax, { technique: 'all' });
  t.same(found.tests, { passed: 3, failed: 2, skipped: 0 });
  t.match(scoresOf(found.rankings.jaccard), { 2: 0.4, 3: 0.4, 4: 0.5, 5: 0.5, 6: 0.33, 8: 0.4 });
  t.equal(Object.keys(found.rankings).length, 40);
  for (const [name, ranking] of Object.entries(found.rankings))
    t.ok(
      ranking.every(({ score }, i) => Number.isFinite(score) && score <= (ranking[i - 1]?.score ?? score)),
      name,
    );
  t.same(found.rankings.stacktrace, [], 'an assertion gives no frame');
  t.same(scoresOf(found.rankings['slice-union']), { 1: 1, 2: 1, 3: 1, 4: 1, 8: 1 });
  // Line 4 feeds the answers of both failing tests, and of two that pass.
  t.match(scoresOf(found.rankings['slice-spectrum']), { 4: 0.71, 8: 0.63 });
  t.notOk(linesOf({ lines: found.rankings['slice-spectrum'] }).includes(6));
});

t.test('formulas of your own, levels, and one test', async (t) => {
  const byFunction = await locateIn(setMax, { technique: [], formula: ({ ef, ep }) => ef - ep, level: 'function' });
  t.same(Object.keys(byFunction.rankings), ['combined', 'formula']);
  t.match(byFunction.rankings.combined[0], { line: 1, column: 18, function: 'setMax', statement: { line: 4 } });
  const byFile = await locateIn(setMax, { technique: 'Russell-Rao', formula: 'ef * 2', level: 'file', test: '5,-4' });
  t.same(byFile.rankings.formula, [{ file: 'lib.js', line: 1, column: 1, score: 2 }]);
  t.same(
    byFile.failures.map(({ name }) => name),
    ['5,-4'],
  );
  t.match(await locateIn(setMax, { test: '0,7' }), { outcome: 'no-failure', warnings: [{ message: /of that name/ }] });
  await t.rejects(locateIn(setMax, { technique: 'ochai' }), { problem: { help: /`ochiai`/ } });
  await t.rejects(locateIn(setMax, { test: '5,-5' }), { problem: { code: 'no-such-test', help: /"5,-4"/ } });
});

t.test('the report shows ties as ties, with code and reasons', async (t) => {
  const { status, stdout } = await whyslice(setMax, 'locate', '--technique', 'jaccard', '--top', '3', 'test.js');
  t.equal(status, 0);
  t.match(stdout, /^2 tests failed, 3 passed\n {2}✗ 3,1 \(test.js\)\n {4}AssertionError: 1 == 3/);
  t.match(stdout, /\n1–2 +lib.js:4 +in setMax, score 1.00, 2 tied\n.*\n +> 4 \| +max.value = y;\n +> 5 \|/);
  t.match(stdout, '- run by 2 of 2 failing tests, and 2 of 3 passing tests');
  t.match(stdout, /more, of which \d tied at 3–/);
});

t.test('SARIF validates against its schema', async (t) => {
  const cwd = project({ 'a [b] #1.js': ['throw new Error("{0} [x](1)");'] });
  const ajv = new Ajv({ strict: false, unicodeRegExp: false });
  addFormats(ajv);
  const validate = ajv.compile(JSON.parse(fs.readFileSync(SARIF_SCHEMA, 'utf8')));
  for (const command of ['locate', 'stack']) {
    await whyslice(cwd, command, 'a [b] #1.js', '-o', 'out.sarif');
    const sarif = JSON.parse(fs.readFileSync(path.join(cwd, 'out.sarif'), 'utf8'));
    t.ok(validate(sarif), JSON.stringify(validate.errors));
    const [{ message, locations }] = sarif.runs[0].results;
    t.match(message.text, '{{0}} \\[x\\](1)');
    t.match(locations, [
      { physicalLocation: { artifactLocation: { uri: 'a%20%5Bb%5D%20%231.js' }, region: { startLine: 1 } } },
    ]);
    t.notOk(validate({ ...sarif, runs: [{ results: [] }] }), 'and the schema can refuse');
  }
});

t.test('a soft failure cuts coverage, unless that is turned off', async (t) => {
  const cwd = withModules({
    'lib.js': ['exports.wrong = () => 1;', 'exports.later = () =>', '  2;'],
    'test.js': [
      "const lib = require('./lib.js');",
      "require('tape')('soft', (t) => { t.equal(lib.wrong(), 0); lib.later(); t.end(); });",
    ],
  });
  const [cut, whole] = await Promise.all([
    whyslice(cwd, 'locate', 'test.js'),
    whyslice(cwd, 'locate', 'test.js', '--no-cut'),
  ]);
  t.match(cut.stdout, '1 failing test ran 1 more statement after the first failure. That was cut');
  t.notMatch(cut.stdout, 'lib.js:3');
  t.match(whole.stdout, 'lib.js:3');
  t.match(cut.stderr, 'Every test fails');
});

t.test('tests that need an earlier one, that are flaky, or that start a process', async (t) => {
  const cwd = project({
    'lib.js': ['let rate = 1;', 'exports.spoil = () => { rate = 2; };', 'exports.rate = () => rate;'],
    'tool.js': ['if (process.argv[2] === "bad")', '  process.exitCode = 1;'],
    'test.js': [
      HEAD,
      "const fs = require('node:fs'), { spawnSync } = require('node:child_process');",
      "test('spoils', () => lib.spoil());",
      "test('reads', () => assert.equal(lib.rate(), 1));",
      "test('flaky', () => fs.existsSync('seen') || (fs.writeFileSync('seen', ''), assert.fail('first time')));",
      "for (const how of ['good', 'bad']) test(how, () => assert.equal(spawnSync(process.execPath, ['tool.js', how]).status, 0));",
    ],
  });
  const found = await locateIn(cwd);
  t.ok(
    found.rankings['slice-union'].some(({ file, line, column }) => file === 'lib.js' && line === 2 && column > 1),
    'the slice reaches the earlier test',
  );
  t.match(found.warnings, [{ code: 'flaky', message: /^"flaky" did not/ }]);
  t.same(
    [found.tests.failed, found.failures.map(({ name }) => name)],
    [3, ['reads', 'bad']],
    'it counts, but is no evidence',
  );
  t.match(
    found.rankings.combined.filter(({ file }) => file === 'tool.js').sort((a, b) => b.line - a.line),
    [
      { line: 2, failed: 1, passed: 0 },
      { line: 1, failed: 1, passed: 1 },
    ],
  );
});

t.test('only the failing test is traced, in its own process', async (t) => {
  const logs = (name) => `require('node:fs').appendFileSync('log', '${name} ')`;
  const cwd = project({
    'package.json': JSON.stringify({
      scripts: { test: 'node build.js && node --test --test-concurrency=1 a.test.js b.test.js' },
    }),
    'build.js': [logs('build')],
    'lib.js': ['exports.one = () => 2;'],
    'a.test.js': [
      HEAD,
      `test('good', () => ${logs('good')});`,
      `test('bad', () => { ${logs('bad')}; assert.equal(lib.one(), 1); });`,
    ],
    'b.test.js': [logs('other')],
  });
  const found = await locateIn(cwd, { command: ['npm', 'test'], values: true });
  t.same(found.tests, { passed: 2, failed: 1, skipped: 0 });
  // Once for its slice, and once for the values.
  t.equal(fs.readFileSync(path.join(cwd, 'log'), 'utf8'), 'build good bad other bad bad ');
  fs.rmSync(path.join(cwd, 'log'));
  await locateIn(cwd, { command: ['npm', 'test'], values: false });
  t.equal(fs.readFileSync(path.join(cwd, 'log'), 'utf8'), 'build good bad other bad ');
});

t.test('a source is not taken for a test by its name alone', async (t) => {
  const cwd = project({
    'lib.js': ["exports.arm = require('./ab-test.js').arm;"],
    'ab-test.js': ['exports.arm = () => "a";'],
    'test/helper.js': ['exports.wanted = "b";'],
    'hooks.js': ["const { beforeEach } = require('node:' + 'test');", 'beforeEach(() => {});'],
    'test.js': [
      HEAD,
      "require('./hooks.js');",
      "test('arm', () => assert.equal(lib.arm(), require('./test/helper.js').wanted));",
    ],
  });
  const filesOf = ({ rankings }) => [...new Set(rankings.ochiai.map(({ file }) => file))].sort();
  t.same(filesOf(await locateIn(cwd, { technique: 'ochiai' })), ['ab-test.js', 'lib.js']);
  t.ok(filesOf(await locateIn(cwd, { technique: 'ochiai', include: ['test'] })).includes('test/helper.js'));
});

t.test('loading counts for every test, and a parent does not clear what a failing subtest runs', async (t) => {
  const cwd = withModules({
    'lib.js': ['const rate = 2;', 'exports.scale = (n) =>', '  n * rate;'],
    'test.js': [
      "const lib = require('./lib.js');",
      "require('tape')('parent', (t) => {",
      '  t.equal(lib.scale(0), 0);',
      "  for (const name of ['a', 'b']) t.test(name, async () => {});",
      "  t.test('bad', async (t) => t.equal(lib.scale(1), 3));",
      '});',
    ],
  });
  const { rankings } = await locateIn(cwd, { technique: 'ochiai' });
  t.match(rankings.combined, [
    { line: 3, passed: 1 },
    { line: 1, passed: 3 },
    { line: 2, passed: 3 },
  ]);
});

const GRADE = [
  'const score = Number(require("fs").readFileSync(process.argv[2] ?? 0, "utf8"));',
  'const title = "Result";',
  'console.log(title);',
  'let grade = "fail";',
  'if (score >= 90)',
  '  grade = "B";',
  'else if (score >= 50) grade = "pass";',
  'while (score < 0);',
  'console.log(grade);',
  'console.log("done");',
];

t.test('a folder of inputs with expected outputs', async (t) => {
  const cwd = project({
    'grade.js': GRADE,
    'cases/1.in': '95',
    'cases/1.out': 'Result\nA\ndone\n',
    'cases/input2.txt': '60\r\n',
    'cases/expected_output2.txt': '\ufeffResult \r\npass\r\ndone\r\n\r\n',
    'cases/low/input.txt': '10',
    'cases/low/output.txt': 'Result\nfail\ndone',
    'cases/alone.in': '1',
  });
  for (const command of [['grade.js'], ['grade.js', '{}']]) {
    const found = await locateIn(cwd, { command: [process.execPath, ...command], inputs: 'cases' });
    t.same(found.tests, { passed: 2, failed: 1, skipped: 0 });
    t.match(found.failures, [{ name: 'cases/1.in', message: 'Line 2 of the output is "B", not "A"' }]);
    t.match(found.rankings.combined[0], { line: 6, rank: 1, tied: 1 });
    t.same(
      linesOf({ lines: found.rankings['slice-union'] }).filter((line) => line !== 8),
      [1, 5, 6, 9],
    );
    t.same(codesOf(found), ['unpaired-input']);
  }
  await t.rejects(locateIn(cwd, { inputs: 'nowhere' }), { problem: { code: 'missing-file' } });
  await t.rejects(locateIn(project({ 'cases/a.txt': '' }), { inputs: 'cases' }), { problem: { code: 'no-inputs' } });
});

t.test('an input on which the program never ends', async (t) => {
  const cwd = project({ 'grade.js': GRADE, 'cases/1.in': '-1', 'cases/1.out': 'Result' });
  const found = await locate({ cwd, program: 'grade.js', inputs: 'cases', timeout: 3, output: 'ignore' });
  t.match(found.failures, [{ message: /still running after 3 seconds/, sliced: false }]);
  t.ok(linesOf({ lines: found.rankings.ochiai }).includes(8));
});

t.test('any other command is one test, and gets its input both times', SLOW, async (t) => {
  const source = [
    'const text = require("fs").readFileSync(0, "utf8");',
    'const unused = 1;',
    'if (text === "bad")',
    '  process.exit(3);',
  ];
  const cwd = project({ 'app.js': source });
  const run = (input) => start(cwd, [CLI, 'locate', 'app.js', '--format', 'json'], {}, input).ended;
  const failed = JSON.parse((await run('bad')).stdout);
  t.match(failed, {
    tests: { passed: 0, failed: 1 },
    failures: [{ name: 'app.js', message: 'It exited with code 3' }],
  });
  t.same(linesOf({ lines: failed.rankings['slice-union'] }), [1, 3, 4]);
  t.match(await run('good'), {
    status: 1,
    stdout: /"outcome": "no-failure"/,
    stderr: /No test fails: the command succeeded/,
  });
});

t.test('outcomes without a ranking', SLOW, async (t) => {
  const outcome = (script, files) => {
    const cwd = project({ 'package.json': JSON.stringify({ scripts: { test: script } }), 'lib.js': '', ...files });
    return whyslice(cwd, 'locate', '--format', 'json', '--', 'npm', 'test');
  };
  const passing = { 'test.js': [HEAD, "test('fine', () => {});"] };
  t.match(await outcome('node test.js', passing), {
    status: 1,
    stdout: /"passed": 1/,
    stderr: /No test fails: 1 test passed/,
  });
  t.match(await outcome('node test.js && exit 4', passing), {
    status: 1,
    stderr: /exited with code 4, so something other than a test/,
  });
  t.match(await outcome('node --test', {}), { status: 1, stdout: /"no-tests"/, stderr: /No test ran/ });
  t.match(await outcome(`NODE_OPTIONS= '${process.execPath}' test.js`, passing), {
    status: 2,
    stderr: /No Node process checked in[^]*NODE_OPTIONS/,
  });

  const failing = { 'lib.js': 'process.exitCode = 1;' };
  const runner = (name, version) => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({ version }),
    [`node_modules/${name}/cli.js`]: 'require("../../lib.js");',
  });
  t.match(await outcome('node node_modules/other/cli.js', { ...failing, ...runner('other', '1.0.0') }), {
    status: 0,
    stderr: /No known test runner ran, so the whole command counts as one test/,
  });
  t.match(await outcome('node node_modules/mocha/cli.js', { ...failing, ...runner('mocha', '99.0.0') }), {
    status: 0,
    stderr: /does not recognise mocha 99.0.0/,
  });
});

t.test('progress, and Ctrl-C', async (t) => {
  const phases = new Set();
  await locateIn(setMax, { onProgress: ({ phase, total }) => phases.add(`${phase} ${total}`) });
  t.same([...phases], ['testing undefined', 'tracing 2']);

  const cwd = project({
    'lib.js': ['exports.one = () => 2;'],
    'test.js': [
      HEAD,
      "test('bad', () => assert.equal(lib.one(), 1));",
      "test('waits', () => new Promise(() => { require('fs').writeSync(2, 'WAITING'); setInterval(() => {}, 99); }));",
    ],
  });
  const { child, ended } = start(cwd, [CLI, 'locate', '--verbose', 'test.js']);
  while (!String(await once(child.stderr, 'data')).includes('WAITING'));
  child.kill('SIGINT');
  t.match(await ended, { status: 0, stdout: /^1 test failed, 0 passed[^]*lib.js:1/, stderr: /interrupted/ });
});
