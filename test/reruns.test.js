// What the engine promises about re-runs. Each write is aimed at a folder that the test has made.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { switchPredicates } from '../dist/index.js';
import { withSession } from '../dist/predswitch/session.js';
import { switchOutcomes } from '../dist/predswitch/switch.js';
import { lacksNode, nodeFolder } from './support/packages.js';
import { CLI, project, start } from './support/project.js';
import { contentsOf, DIALECTS, withModules } from './support/runners.js';
import { codesOf, instancesIn, switchLines } from './support/switching.js';
import { isThorough, SLOW } from './support/thorough.js';

t.jobs = 2;

const FAULT = ['let answer = "no";', 'if (1 > 2) answer = "yes";', 'require("node:assert").equal(answer, "yes");'];

/** Also tells whether the first search had a warm worker. */
const switchWatched = (options) =>
  withSession({ output: 'ignore', ...options }, async (session) => {
    const allPrepared = [];
    const prepareTests = session.engine.prepareTests.bind(session.engine);
    session.engine.prepareTests = async (tests) => allPrepared[allPrepared.push(await prepareTests(tests)) - 1];
    const { data, warnings } = await switchOutcomes(session);
    return { ...data, warnings, isWarm: allPrepared[0]?.warm !== undefined };
  });

const WARM = ['node:test', 'tape', 'mocha', 'jest', 'vitest'];
for (const [runner, { script, head, test, equal, isModule, files }] of Object.entries(DIALECTS)) {
  // Of the runners that need a fresh process for each run, Jasmine starts fastest.
  if (!isThorough && !['node:test', 'mocha', 'jasmine'].includes(runner)) continue;
  t.test(`a failing test under ${runner}`, async (t) => {
    const load = isModule ? 'import { fee } from "../fee.js";' : 'const { fee } = require("../fee.js");';
    const cwd = withModules({
      ...files,
      'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } }),
      'fee.js': [
        'let calls = 0;',
        'function fee(weight) {',
        '  if (weight < 0) calls = 100;',
        '  return ++calls < 4 && weight > 20 ? 9 : 5;',
        '}',
        isModule ? 'export { fee };' : 'exports.fee = fee;',
      ],
      'checks/shop.js': [
        head,
        load,
        test('light', equal('fee(1)', 5)),
        test('edge', [equal('fee(2)', 5), equal('fee(20)', 9)]),
      ],
      'checks/other.js': [head, test('other', equal(1, 1))],
    });
    const before = contentsOf(cwd);
    const found = await switchWatched({ cwd, command: ['npm', 'test'], order: 'last-first', maxRuns: 2 });
    t.match(found.critical, [{ file: 'fee.js', line: 4, column: 10, instance: 2, test: 'edge' }]);
    t.same(found.warnings, []);
    if (WARM.includes(runner)) t.ok(found.isWarm, 'in a warm worker');
    t.same(contentsOf(cwd), before);
  });
}

t.test('forces in tests count within each test, and set-up for itself', SLOW, async (t) => {
  const cwd = withModules({
    'rate.js': ['exports.rateOf = (n) => (n > 1 ? 2 : 1);', 'exports.base = exports.rateOf(1);'],
    'test.js': [
      'const assert = require("node:assert"), { rateOf, base } = require("./rate.js");',
      'it("one", () => assert.equal(rateOf(0), 1));',
      'it("it\'s two", () => assert.equal(base + rateOf(5), 4));',
    ],
  });
  const options = { cwd, command: ['node', 'node_modules/mocha/bin/mocha.js', 'test.js'], output: 'ignore' };
  const found = await switchPredicates(options);
  t.match(found.critical, [{ setUp: true, force: 'rate.js:1:26#setup:1=true', test: "it's two" }]);
  t.match(await found.render('text'), `--test 'it'\\''s two' --force 'rate.js:1:26#setup:1=true'`);
  const [{ force, test }] = found.critical;
  t.match((await switchPredicates({ ...options, force, test })).forced.results, [{ after: 'passed' }]);
  t.match((await switchPredicates({ ...options, force: 'rate.js:1#1=true' })).forced.results, [
    { test: 'one', before: 'passed', after: 'failed' },
    { before: 'failed', after: 'failed' },
  ]);
});

t.test('nothing that a run leaves behind reaches the next', async (t) => {
  const leaks = {
    global: ['globalThis.leak = 1', 'globalThis.leak'],
    prototype: ['Array.prototype.leak = 1', '[].leak'],
    'state on a global': ['store.leak = 1', 'store.leak'],
    'built-in module': ['require("node:path").leak = 1', 'require("node:path").leak'],
    process: ['process.leak = 1', 'process.leak'],
    environment: ['process.env.LEAK = 1', 'process.env.LEAK'],
    dependency: ['require("dependency").leak = 1', 'require("dependency").leak'],
    file: ['fs.writeFileSync("leak", "")', 'fs.existsSync("leak")'],
    'temporary file': ['fs.writeFileSync(temporary, "")', 'fs.existsSync(temporary)'],
    removal: ['fs.rmSync("data.txt")', '!fs.existsSync("data.txt")'],
  };
  const rows = Object.values(leaks);
  const cwd = project({
    'data.txt': '',
    'node_modules/dependency/index.js': '',
    'main.cjs': [
      'const fs = require("node:fs"), temporary = `${require("node:os").tmpdir()}/leak-${__dirname.slice(-6)}`;',
      'globalThis.store = {};',
      `const found = [${rows.map(([, seen]) => seen)}].findIndex(Boolean);`,
      'const never = false;',
      'if (never) 0;',
      ...rows.map(([leave]) => `if (never) ${leave};`),
      'JSON.parse(["1", "{"][Math.sign(found + 1)]);',
      'require("node:assert").fail("always");',
    ],
  });
  const found = await switchWatched({ cwd, program: 'main.cjs', order: 'last-first', all: true, jobs: 1 });
  t.ok(found.isWarm);
  t.same(found.searches[0].outcomes, { failed: rows.length + 1 }, 'a leak would crash the next run');
});

t.test("a flip cannot change the user's files", async (t) => {
  const cwd = project({
    'data.txt': 'mine',
    'folder/inner.txt': 'mine',
    'node_modules/dependency/index.js': '// mine',
  });
  fs.symlinkSync(path.join(cwd, 'folder'), path.join(cwd, 'link'));
  fs.symlinkSync('folder', path.join(cwd, 'relative'));
  const attempts = [
    '"data.txt"',
    'real',
    '"node_modules/dependency/index.js"',
    '"link/inner.txt"',
    '"relative/inner.txt"',
  ].flatMap((file) => [
    `fs.writeFileSync(${file}, "x")`,
    `fs.appendFileSync(${file}, "x")`,
    `fs.promises.writeFile(${file}, "x")`,
    `fs.promises.open(${file}, "r+").then((file) => file.truncate().then(() => file.close()))`,
    `new Promise((end) => fs.createWriteStream(${file}).on("error", end).end("x", end))`,
    `new Promise((end) => fs.truncate(${file}, end))`,
    `fs.readFileSync(${file}, { flag: "w+" })`,
    `fs.promises.readFile(${file}, { flag: "w+" })`,
    `fs.copyFileSync("package.json", ${file})`,
    `fs.renameSync(${file}, "moved")`,
    `fs.unlinkSync(${file})`,
  ]);
  const main = [
    'import fs from "node:fs";',
    `const real = ${JSON.stringify(path.join(cwd, 'data.txt'))};`,
    'if (1 > 2) {',
    ...[
      ...attempts,
      'fs.rmSync("node_modules/dependency/", { recursive: true })',
      'fs.rmSync(real.slice(0, -9), { recursive: true })',
    ].map((attempt) => `  try { await ${attempt}; } catch {}`),
    '  console.log("tried all");',
    '}',
  ];
  fs.writeFileSync(path.join(cwd, 'main.mjs'), main.join('\n'));
  const result = await switchPredicates({ cwd, program: 'main.mjs', force: 'main.mjs:3=true', output: 'ignore' });
  t.equal(result.forced.output.after, 'tried all\n');
  t.same(codesOf(result), ['write-refused']);
  for (const file of ['data.txt', 'folder/inner.txt', 'node_modules/dependency/index.js'])
    t.match(fs.readFileSync(path.join(cwd, file), 'utf8'), 'mine', file);
  t.notOk(fs.existsSync(path.join(cwd, 'moved')));
});

t.test('time and randomness repeat, and runs on one port take turns', SLOW, async (t) => {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const found = await switchLines(
    [
      `const server = require("node:net").createServer().listen(${port}, "127.0.0.1", () => setTimeout(check, 100));`,
      'for (const n of [Math.random(), Math.random(), Date.now() / 7, performance.now()]) if (n % 1 < 0.5) String(n);',
      'function check() {',
      'server.close();',
      ...FAULT,
      '}',
    ],
    { all: true, jobs: 2 },
  );
  t.same(instancesIn(found), ['main.cjs:6#1']);
  t.same(found.searches[0].outcomes, { passed: 1, failed: 4 });
  const { forced } = await switchLines(
    ['if (1) console.log(Math.random(), Date.now(), new Date(), process.hrtime());'],
    { force: 'main.cjs:1=true' },
  );
  t.equal(forced.output.after, forced.output.before);
});

t.test('nothing is claimed of a flaky failure', async (t) => {
  const found = await switchLines(['for (let i = require("node:crypto").randomInt(1e5); i > 0; i--);', ...FAULT]);
  t.same([found.critical, found.complete, found.searches[0].ending, codesOf(found)], [[], false, 'flaky', ['flaky']]);
});

t.test('nothing outlives Ctrl-C', async (t) => {
  const temporary = project({});
  const cwd = project({
    'main.cjs': [
      ...FAULT.slice(0, 1),
      'if (1 > 2) {',
      '  const idle = ["-e", "setTimeout(() => {}, 60000)"], { spawn } = require("node:child_process");',
      '  const pids = [process, spawn(process.execPath, idle), spawn(process.execPath, idle, { detached: true })].map(({ pid }) => pid);',
      '  process.on("SIGINT", () => {}).on("SIGTERM", () => {});',
      '  require("node:fs").writeFileSync(`${require("node:os").tmpdir()}/pids`, JSON.stringify(pids));',
      '  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);',
      '}',
      ...FAULT.slice(2),
    ],
  });
  const { child, ended } = start(cwd, [CLI, 'switch', 'main.cjs', '--timeout', '100'], { TMPDIR: temporary });
  let pids;
  while (pids === undefined && child.exitCode === null) {
    await sleep(50);
    try {
      const name = fs.readdirSync(temporary, { recursive: true }).find((each) => each.endsWith('pids'));
      pids = JSON.parse(fs.readFileSync(path.join(temporary, name), 'utf8'));
    } catch {
      // The flip has yet to run.
    }
  }
  child.kill('SIGINT');
  t.match(await ended, { status: 1, stdout: /interrupted/ });
  const isRunning = (pid) =>
    fs.existsSync(`/proc/${pid}`) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  for (let i = 0; i < 100 && pids.some(isRunning); i++) await sleep(50);
  t.same(pids.filter(isRunning), []);
  t.same(fs.readdirSync(temporary), ['package.json']);
});

t.test('a worker stays warm after a crash in a file callback', async (t) => {
  const cwd = project({ 'main.js': ['require("node:fs").readFile(__filename, () => {', ...FAULT, '});'] });
  t.match(await switchWatched({ cwd, program: 'main.js' }), { isWarm: true, critical: [{ line: 3 }] });
});

for (const [where, link] of [
  ['linked into the project', 'app/node_modules'],
  ['above the project', 'node_modules'],
]) {
  t.test(`a re-run has its own cache in packages that are ${where}`, async (t) => {
    const home = project({
      'store/node_modules/.cache/kept': 'as it was',
      'app/package.json': '{}',
      'app/main.js': [
        "const fs = require('node:fs');",
        "const cache = (fs.existsSync('node_modules') ? '' : '../') + 'node_modules/.cache';",
        "if (1 > 2) fs.mkdirSync(cache, { recursive: true }), fs.writeFileSync(cache + '/new', '');",
        "require('node:assert').equal(fs.existsSync(cache + '/new'), true);",
      ],
    });
    fs.symlinkSync(path.join(home, 'store/node_modules'), path.join(home, link));
    const found = await switchPredicates({ cwd: path.join(home, 'app'), program: 'main.js', output: 'ignore' });
    t.match(found.critical, [{ line: 3 }]);
    t.same(fs.readdirSync(path.join(home, 'store/node_modules/.cache')), ['kept']);
  });
}

t.test(
  'a worker stays warm on a Node whose globals load when they are looked at',
  { skip: lacksNode(22) },
  async (t) => {
    const command = [path.join(nodeFolder(22), 'node'), 'main.cjs'];
    t.match(await switchWatched({ cwd: project({ 'main.cjs': FAULT }), command }), {
      isWarm: true,
      critical: [{ line: 2 }],
    });
  },
);
