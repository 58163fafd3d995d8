// A call of the library can be aborted, and catches the signals of its process only if it is asked to.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { diff, doctor, locate, run, slice, stack, switchPredicates, values } from '../dist/index.js';
import { CLI, project, start } from './support/project.js';

const ON_LINUX = { skip: process.platform !== 'linux' && 'finds processes through /proc' };
const REASON = new Error('no longer needed');
const temporary = (process.env.TMPDIR = project({}));

/** Starts a child, and one in a process group of its own, names all three in the file `pids`, and never ends. */
const spins = (pids, detached = true) => [
  '{ const { spawn } = require("node:child_process"), fs = require("node:fs");',
  'process.on("SIGINT", () => {}).on("SIGTERM", () => {});',
  `const children = [false, ${detached}].map((detached) => spawn("sleep", ["600"], { detached, stdio: "ignore" }));`,
  `fs.writeFileSync(${JSON.stringify(`${pids}.new`)}, JSON.stringify([process, ...children].map(({ pid }) => pid)));`,
  `fs.renameSync(${JSON.stringify(`${pids}.new`)}, ${JSON.stringify(pids)});`,
  'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }',
];

async function pidsIn(file) {
  while (!fs.existsSync(file)) await sleep(10);
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const folders = () => fs.readdirSync(temporary).filter((name) => name.startsWith('whyslice-'));

/** A process takes a moment to die. */
async function settled(left) {
  for (let i = 0; i < 400 && left().length > 0; i++) await sleep(50);
  return left();
}

const reasonOf = (call) =>
  call.then(
    () => 'it resolved',
    (error) => error,
  );

async function abortOnceSpinning(t, file, call) {
  const controller = new AbortController();
  const reason = reasonOf(call(controller.signal));
  const pids = await pidsIn(file);
  controller.abort(REASON);
  t.equal(await reason, REASON);
  t.same(folders(), [], 'its folders are gone when it rejects');
  t.same(await settled(() => pids.filter(isRunning)), []);
}

/** A re-run may write only to its copy, and to the temporary folder. */
const newFile = () => path.join(fs.mkdtempSync(path.join(temporary, 'test-')), 'pids');

t.test('a call whose signal is aborted already runs nothing', async (t) => {
  const cwd = project({ 'app.js': ['const a = 1;', 'require("node:fs").writeFileSync("ran", "");'] });
  const options = { cwd, program: 'app.js', signal: AbortSignal.abort(REASON) };
  for (const call of [slice, stack, diff, doctor, run, locate, switchPredicates])
    t.equal(await reasonOf(call(options)), REASON, call.name);
  t.equal(await reasonOf(values({ ...options, at: 'app.js:1:a' })), REASON, 'values');
  t.notOk(fs.existsSync(path.join(cwd, 'ran')));
  t.same(folders(), []);
});

for (const call of [slice, locate, switchPredicates]) {
  t.test(`${call.name} is aborted in its first run`, ON_LINUX, (t) => {
    const file = newFile();
    const cwd = project({ 'app.js': spins(file) });
    return abortOnceSpinning(t, file, (signal) => call({ cwd, program: 'app.js', output: 'ignore', signal }));
  });
}

t.test('an aborted run saves no trace', ON_LINUX, async (t) => {
  const file = newFile();
  const cwd = project({ 'app.js': spins(file, false) });
  await abortOnceSpinning(t, file, (signal) => run({ cwd, program: 'app.js', out: 'app.trace', signal }));
  t.notOk(fs.existsSync(path.join(cwd, 'app.trace')));
});

for (const call of [locate, switchPredicates]) {
  t.test(`${call.name} is aborted while changed code runs in a copy`, ON_LINUX, (t) => {
    const file = newFile();
    const fault = ['let answer = 1;', 'if (answer > 2) {', ...spins(file), 'answer = 2; }'];
    const cwd = project({ 'app.js': [...fault, 'require("node:assert").equal(answer, 2);'] });
    const options = { cwd, program: 'app.js', output: 'ignore', jobs: 1, timeout: 600, budget: 600 };
    return abortOnceSpinning(t, file, (signal) => call({ ...options, signal }));
  });
}

t.test('another call goes on', ON_LINUX, async (t) => {
  const [file, waiting] = [newFile(), newFile()];
  const cwd = project({
    'spins.js': spins(file),
    'waits.js': [
      `const fs = require("node:fs"); fs.writeFileSync(${JSON.stringify(waiting)}, "");`,
      'const timer = setInterval(() => fs.existsSync("go") && finish(), 10);',
      'function finish() { clearInterval(timer);',
      '  const answer = 42; }',
    ],
  });
  const controller = new AbortController();
  const other = values({ cwd, program: 'waits.js', at: 'waits.js:4:answer', signal: new AbortController().signal });
  const aborted = reasonOf(slice({ cwd, program: 'spins.js', signal: controller.signal }));
  await pidsIn(file);
  while (!fs.existsSync(waiting)) await sleep(10);
  controller.abort(REASON);
  t.equal(await aborted, REASON);
  fs.writeFileSync(path.join(cwd, 'go'), '');
  const listed = await other;
  t.match(await listed.render('text'), /42/);
  t.same(listed.warnings, []);
});

t.test('a signal ends a process that uses the library, and still nothing is left', ON_LINUX, async (t) => {
  const file = newFile();
  const cwd = project({
    'app.js': spins(file),
    'use.mjs': [
      `import { locate } from ${JSON.stringify(path.resolve(CLI, '../../index.js'))};`,
      'await locate({ program: "app.js", output: "ignore" });',
    ],
  });
  const { child, ended } = start(cwd, ['use.mjs']);
  const pids = await pidsIn(file);
  child.kill('SIGINT');
  t.match(await ended, { status: 'SIGINT' });
  t.same(await settled(() => [...pids.filter(isRunning), ...folders()]), []);
});
