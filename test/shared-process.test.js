// Mocha runs all files of tests in one process. What one of them or the set-up does must not slow down the re-runs of the others.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { slice } from '../dist/index.js';
import { withSession } from '../dist/predswitch/session.js';
import { project, ROOT } from './support/project.js';

t.jobs = 2;

const MOCHA = [process.execPath, path.join(ROOT, 'node_modules/mocha/bin/mocha.js')];
const FEE = ['let calls = 0;', 'exports.fee = () => ++calls * (process.env.TIER === "gold" ? 35 : 40);'];
const failingAfter = (code = '') => [
  'const { fee } = require("../fee.js");',
  `it("member", async () => { ${code} require("node:assert").equal(fee(), 35); });`,
];

/** Flips the only predicate of a file twice, then runs unchanged, and gives each outcome with whether its worker was warm. */
function reruns(files, file, ...args) {
  const cwd = project({ 'fee.js': FEE, 'test/fee.js': failingAfter(), ...files });
  return withSession({ cwd, command: [...MOCHA, ...args], jobs: 1, output: 'ignore' }, async ({ engine, failing }) => {
    const prepared = await engine.prepareTests(failing);
    const [{ predicates }] = await engine.counted([file]);
    const region = file === 'fee.js' ? { region: 'test', test: failing[0].key } : {};
    const flip = { file, span: predicates[0].span, outcome: 'flip', ...region };
    const runs = [];
    for (const forces of [[flip], [flip], []]) {
      const { tests, isWarm } = await engine.rerun(prepared, failing, { forces });
      runs.push(`${tests.get(failing[0]).outcome} ${isWarm ? 'warm' : 'fresh'}`);
    }
    return runs;
  });
}

const allIn = (process) => ['passed', 'passed', 'failed'].map((outcome) => `${outcome} ${process}`);

t.test('a file of `--require` runs again in a warm worker, with the modules that it loads', async (t) => {
  const setUp = ['require("./fee.js");', 'if (process.env.NO_SUCH_VARIABLE) process.env.TIER = "gold";'];
  for (const file of ['set-up.js', 'fee.js'])
    t.same(await reruns({ 'set-up.js': setUp }, file, '--require', './set-up.js'), allIn('warm'), file);
});

t.test('one with root hooks gets fresh processes', async (t) => {
  const setUp = 'exports.mochaHooks = { beforeEach() {} };';
  t.same(await reruns({ 'set-up.js': setUp }, 'fee.js', '--require', './set-up.js'), allIn('fresh'));
});

t.test('only the tests that listen on a fixed port go without a warm worker', async (t) => {
  // The port is free, since the system has just given it out, and fixed, since the test names it.
  const listening = `
    const open = (port) => new Promise((done) => {
      const server = require("node:net").createServer().listen(port, "127.0.0.1", () => {
        const { port } = server.address();
        server.close(() => done(port));
      });
    });
    await open(await open(0));`;
  const other = `it("listens", async () => { ${listening} });`;
  t.same(await reruns({ 'test/other.js': other }, 'fee.js'), allIn('warm'));
  t.same(await reruns({ 'test/fee.js': failingAfter(listening) }, 'fee.js'), allIn('fresh'));
});

t.test('a test whose message is new in each run is still traced without the other files', async (t) => {
  const log = path.join(project({}), 'log');
  const others = Array.from({ length: 60 }, (_, i) => [`test/other${i}.js`, `it("other ${i}", () => {});`]);
  const cwd = project({
    ...Object.fromEntries(others),
    'test/logged.js': [`require("node:fs").appendFileSync(${JSON.stringify(log)}, "loaded\\n");`, 'it("a", () => {});'],
    'test/fee.js': 'it("member", () => require("node:assert").equal(Math.random(), 35));',
  });
  const { warnings } = await slice({ cwd, command: MOCHA, output: 'ignore' });
  t.same(
    warnings.map(({ code }) => code),
    ['varying-message'],
  );
  t.equal(fs.readFileSync(log, 'utf8'), 'loaded\n', 'only the first run has loaded them');
});
