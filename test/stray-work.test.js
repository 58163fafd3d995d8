// Changed code that throws outside its test, leaves a server open, or waits for ever must not hold a search up.
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import t from 'tap';
import { switchPredicates } from '../dist/index.js';
import { withSession } from '../dist/predswitch/session.js';
import { project } from './support/project.js';
import { SLOW } from './support/thorough.js';

/** Two failing tests, of which the first has a condition that guards `stray`. Gives runs in which that is flipped. */
function flipped(stray, ...areFresh) {
  const cwd = project({
    'a.test.js': [
      'const { test } = require("node:test"), assert = require("node:assert"), net = require("node:net");',
      'test("first", async (t) => {',
      `  if (1 > 2) { ${stray} }`,
      '  assert.fail("first");',
      '});',
      'test("second", () => assert.fail("second"));',
    ],
  });
  const options = { cwd, command: ['node', '--test'], jobs: 1, timeout: 10, output: 'ignore' };
  return withSession(options, async ({ engine, failing }) => {
    const prepared = await engine.prepareTests(failing);
    const [{ predicates }] = await engine.counted(['a.test.js']);
    const force = {
      file: 'a.test.js',
      span: predicates[0].span,
      outcome: 'flip',
      region: 'test',
      test: failing[0].key,
    };
    const runs = [];
    for (const isFresh of areFresh) {
      const { tests, isWarm, finished } = await engine.rerun(prepared, failing, { forces: [force] }, isFresh);
      runs.push({ results: [...tests.values()].map(({ message }) => message), isWarm, ...finished });
    }
    return runs;
  });
}

const SERVER = 'const server = net.createServer().listen(0, "127.0.0.1");';
const ERRORS = {
  'an uncaught error': 'setTimeout(() => { throw new Error("stray"); })',
  'an unhandled rejection': 'Promise.reject(new Error("stray"))',
};

for (const [name, error] of Object.entries(ERRORS)) {
  t.test(`${name} fails only its own test of node:test, in a warm worker as in a fresh one`, async (t) => {
    const stray = `${SERVER} t.after(() => server.close()); ${error}; await new Promise(() => {});`;
    const [fresh, ...warm] = await flipped(stray, true, false, false);
    t.match(fresh.results, [/stray/, /second/]);
    for (const { results, isWarm } of warm) t.same({ results, isWarm }, { results: fresh.results, isWarm: true });
  });
}

t.test('a warm run ends with its tests, although one has left a server open', SLOW, async (t) => {
  const late = 'setTimeout(() => console.log("still running"), 8000);';
  const [run] = await flipped(`${SERVER} ${late}`, false);
  t.match(run, { results: [/first/, /second/], isWarm: true, stopped: 'timed-out' });
  t.notMatch(run.stdout, /still running/);
});

t.test('but not before they have ended', SLOW, async (t) => {
  const [run] = await flipped('await new Promise((resolve) => setTimeout(resolve, 3000));', false);
  t.match(run, { results: [/first/, /second/], isWarm: true, stopped: undefined });
});

t.test('runs that only wait leave their cores to spare lanes', SLOW, async (t) => {
  const cores = 2;
  os.availableParallelism = () => cores;
  syncBuiltinESMExports();
  async function outcomesWith(options) {
    const signal = JSON.stringify(path.join(project({}), 'signal'));
    const cwd = project({
      'main.cjs': [
        'const fs = require("node:fs"), never = false;',
        `const wait = () => setTimeout([wait, () => {}][Number(fs.existsSync(${signal}))], 20);`,
        `if (never) fs.writeFileSync(${signal}, "");`,
        ...Array(cores).fill('if (never) wait();'),
        'setTimeout(() => (process.exitCode = 1), 400);',
      ],
    });
    const found = await switchPredicates({
      cwd,
      program: 'main.cjs',
      order: 'last-first',
      output: 'ignore',
      ...options,
    });
    return found.searches[0].outcomes;
  }
  t.same(await outcomesWith({}), { failed: cores + 1 }, 'the last flip lets the others end');
  t.ok((await outcomesWith({ jobs: cores }))['timed-out'] > 0, 'unless the user has limited the runs');
});
