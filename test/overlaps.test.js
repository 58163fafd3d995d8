// The work that whyslice does ahead of time, while a run leaves a core idle.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { locate, slice } from '../dist/index.js';
import { withRecorder } from '../dist/runners/record.js';
import { Ahead } from '../dist/runners/server/ahead.js';
import { factsFor, filesLoadedBy } from '../dist/runners/tests/foresight.js';
import { survey } from '../dist/runners/tests/survey.js';
import { placesOf, project, ROOT } from './support/project.js';

const HEAD = "const test = require('node:test'), assert = require('node:assert');";
const PADDING = `// ${'.'.repeat(100_000)}`;
const inProject = (files, ...args) => ({ cwd: project(files), command: [process.execPath, ...args], output: 'ignore' });

t.jobs = 2;

t.test('files are drafted ahead once there is enough of them, with what they are sure to require', async (t) => {
  const cwd = project({
    'a.js': ["const b = require('./b.js');", 'function later() {', "  return require('./lazy.js');", '}'],
    'b.js': ["module.exports = require('./a.js');", "require('node:fs');"],
    ...{ 'c.js': '', 'd.js': '', 'lazy.js': '' },
  });
  const drafted = [];
  const ahead = new Ahead((file) => (drafted.push(path.basename(file)), fs.readFileSync(file, 'utf8')));
  await ahead.offer(path.join(cwd, 'a.js'), 5000);
  t.same(drafted, []);
  await ahead.offer(path.join(cwd, 'c.js'), 100_000);
  t.same(drafted, ['a.js', 'c.js', 'b.js']);
  ahead.stop();
  await ahead.offer(path.join(cwd, 'd.js'), 5000);
  t.equal(drafted.length, 3);
});

t.test(
  'of a suite with thousands of files, no small one is drafted ahead, and only some hundreds of the others',
  async (t) => {
    let drafted = 0;
    const ahead = new Ahead(() => void drafted++);
    for (let i = 0; i < 4000; i++) await ahead.offer(`small${i}.js`, 500);
    t.equal(drafted, 0);
    for (let i = 0; i < 4000; i++) await ahead.offer(`${i}.js`, 5000);
    t.equal(drafted, 400);
  },
);

t.test('a file that changes after it was drafted or foreseen is traced as it is then', async (t) => {
  const options = inProject(
    { 'a.js': "console.log(require('./b.js'), require('./c.js'));", 'b.js': '', 'c.js': '', 'd.js': 'x;' },
    'a.js',
  );
  const [b, c, d] = ['b.js', 'c.js', 'd.js'].map((name) => path.join(options.cwd, name));
  await withRecorder(options, { mode: 'trace' }, async (recorder) => {
    recorder.server.draftAhead({ file: b, bytes: 100_000 });
    const foreseen = await recorder.server.foresee([c, d]);
    t.same(
      foreseen.map(({ path }) => path),
      ['c.js', 'd.js'],
    );
    t.same((await recorder.server.tables()).sources, [], 'nothing counts as loaded yet');
    for (const file of [b, c]) fs.writeFileSync(file, 'module.exports = 1;');
    await recorder.run(recorder.job);
    const { sources } = await recorder.finish();
    for (const name of ['b.js', 'c.js']) t.ok(sources.findLast(({ path }) => path === name).sites.length > 0, name);
    t.notOk(sources.some(({ path }) => path === 'd.js'));

    const facts = factsFor(recorder, sources);
    t.equal(factsFor(recorder, (await recorder.server.tables()).sources), facts, 'the same sources share their facts');
    t.not(factsFor(recorder, foreseen), facts);
  });
});

t.test('a file that is only foreseen does not give a secret away', async (t) => {
  const secret = (process.env.OVERLAP_TOKEN = 'q7Hw2xLp9vRt4kZm');
  t.teardown(() => delete process.env.OVERLAP_TOKEN);
  const options = inProject(
    {
      'a.js':
        "const token = Object.entries(process.env).find(([name]) => name.startsWith('OVERLAP_'))[1], size = 'a' + 'bc';",
      'unused.js': 'module.exports = process.env.OVERLAP_TOKEN;',
    },
    'a.js',
  );
  await withRecorder(options, { mode: 'trace', valueBudget: 1000 }, async (recorder) => {
    await recorder.server.foresee([path.join(options.cwd, 'unused.js')]);
    await recorder.run(recorder.job);
    const written = recorder.streams.flatMap(Object.values).map((file) => fs.readFileSync(file, 'latin1'));
    t.match(written.join().replaceAll('\0', ''), 'abc');
    t.notMatch(written.join().replaceAll('\0', ''), secret);
  });
});

const LARGE = {
  'fee.js': [
    'exports.fee = (member) => {',
    '  let due = 40;',
    '  if (!member) due -= 5;',
    '  return due;',
    '};',
    PADDING,
  ],
  'index.mjs': ["export * from './fee.js';"],
  'other.js': ['exports.other = 1;'],
  'fee.test.mjs': [
    "import test from 'node:test'; import assert from 'node:assert'; import { fee } from './index.mjs';",
    "test('member', () => assert.equal(fee(true), 35));",
  ],
  'other.test.js': [HEAD, "test('other', () => assert.ok(require('./other.js')));"],
};

t.test('the sources of a trace are foreseen from the survey', async (t) => {
  const options = inProject(LARGE, '--test');
  const surveyed = await survey(options);
  const failing = surveyed.tests.filter(({ failure }) => failure);
  const names = filesLoadedBy(options.cwd, surveyed, failing).map(({ path }) => path);
  t.same(names.sort(), ['fee.js', 'fee.test.mjs', 'index.mjs']);
  t.same(
    placesOf(await slice(options)).filter((place) => place.startsWith('fee.js')),
    ['fee.js:1', 'fee.js:2', 'fee.js:3', 'fee.js:4'],
  );
});

t.test('where all files of tests share a process, only those of the failing tests are foreseen', async (t) => {
  const options = inProject(
    {
      'fee.js': ["const rate = require('./rate.js');", 'exports.fee = () => rate;'],
      'rate.js': ['module.exports = 40;'],
      'other.js': ['exports.other = 1;'],
      'test/fee.js': [
        "const { fee } = require('../fee.js');",
        "it('member', () => require('assert').equal(fee(), 35));",
      ],
      'test/other.js': ["require('../other.js');", "it('other', () => {});"],
    },
    path.join(ROOT, 'node_modules/mocha/bin/mocha.js'),
  );
  const surveyed = await survey(options);
  const failing = surveyed.tests.filter(({ failure }) => failure);
  const names = filesLoadedBy(options.cwd, surveyed, failing).map(({ path }) => path);
  t.same(names.sort(), ['fee.js', 'rate.js', 'test/fee.js']);
});

/** `inTest` runs in the failing test, and knows whether it `isCopy`, and the `rows` of the log so far. */
async function locateLogged(inTest, more) {
  const log = path.join(project({ log: '' }), 'log');
  const options = inProject(
    {
      'fee.js': ['exports.fee = (member) => {', '  return member ? 40 : 45;', '};'],
      'test.js': [
        `${HEAD} const fs = require('node:fs'), { fee } = require('./fee.js'), log = ${JSON.stringify(log)};`,
        "test('guest', () => assert.equal(fee(false), 45));",
        "test('member', () => {",
        "  const isCopy = process.cwd() !== fs.readFileSync(log + '.root', 'utf8');",
        "  const rows = () => fs.readFileSync(log, 'utf8').split('\\n').slice(0, -1);",
        "  fs.appendFileSync(log, isCopy ? 'copy\\n' : 'project\\n');",
        `  ${inTest}`,
        '  assert.equal(fee(true), 35);',
        '});',
      ],
    },
    'test.js',
  );
  fs.writeFileSync(`${log}.root`, options.cwd);
  const found = await locate({ ...options, mutants: 1, ...more });
  return { found, rows: fs.readFileSync(log, 'utf8').trim().split('\n') };
}

const projectRuns = (rows) => rows.filter((row) => row === 'project').length;

t.test(
  'the run for the values goes beside the first re-run, and a collision of the two is not held against the test',
  async (t) => {
    // The third run in the project lasts until a re-run has come, which fails otherwise.
    const { found, rows } = await locateLogged(
      `if (isCopy && rows().filter((row) => row === 'copy').length === 1) throw new Error('It is locked');
    if (!isCopy && rows().length > 2) while (!rows().includes('copy'));`,
      { jobs: 2 },
    );
    t.equal(projectRuns(rows), 3);
    t.equal(rows.at(-1), 'copy');
    t.same(found.warnings, []);
    t.not(found.reruns.ending, 'flaky');
    t.match(found.rankings.combined[0].values, { failing: { test: 'member' }, passing: { test: 'guest' } });
  },
);

t.test('with one job, it comes after the re-runs', async (t) => {
  const { found, rows } = await locateLogged('', { jobs: 1 });
  t.same([projectRuns(rows), rows.at(-1)], [3, 'project']);
  t.ok(found.rankings.combined[0].values);
});
