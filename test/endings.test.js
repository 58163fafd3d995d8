// However a command ends, it keeps the answer so far, says what happened, and leaves no folder and no process.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { locate } from '../dist/index.js';
import { CLI, project, shell, start } from './support/project.js';
import { withModules } from './support/runners.js';
import { SLOW } from './support/thorough.js';

t.jobs = 2;

const ON_LINUX = { skip: process.platform !== 'linux' && 'finds processes through /proc' };
const HEAD = 'const assert = require("node:assert"), fs = require("node:fs"), { fee } = require("./fee.js");';
const FEE = ['exports.fee = (weight) => {', '  if (weight > 6) return 7;', '  return 5;', '};'];
const [PASSES, FAILS] = [
  'test("light", () => assert.equal(fee(1), 5));',
  'test("edge", () => assert.equal(fee(6), 7));',
];
const suite = (...tests) => ({
  'fee.js': FEE,
  'fee.test.js': [HEAD, 'const test = globalThis.it ?? require("node:test");', ...tests],
});
const TESTS = ['--', 'node', '--test', 'fee.test.js'];
/** It ignores signals, and has started a program that does so too, in a process group of its own. */
const SPINS = [
  'test("spins", () => {',
  '  process.on("SIGINT", () => {}).on("SIGTERM", () => {});',
  '  require("node:child_process").spawn("sh", ["-c", "trap \'\' INT TERM; sleep 600"], { detached: true, stdio: "ignore" });',
  '  fs.writeFileSync("ready", "");',
  '  for (;;);',
  '});',
];

async function until(isSo) {
  while (!isSo()) await sleep(10);
}

/** Starts whyslice with a temporary folder of its own, by which its processes are known too. */
function watched(cwd, ...args) {
  const TMPDIR = project({});
  const isOurs = (pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(TMPDIR);
    } catch {
      return false;
    }
  };
  const folders = () => fs.readdirSync(TMPDIR).filter((name) => name.startsWith('whyslice-'));
  const all = () => [...folders(), ...fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isOurs(name))];
  // A process takes a moment to die.
  const left = async () => {
    for (let i = 0; i < 200 && all().length > 0; i++) await sleep(50);
    return all();
  };
  const hasCopy = () => folders().some((name) => fs.existsSync(path.join(TMPDIR, name, '0')));
  return { ...start(cwd, [CLI, ...args], { TMPDIR }), left, hasCopy };
}

async function stopWhenReady(t, cwd, signal, ...args) {
  const { child, ended, left } = watched(cwd, ...args);
  await until(() => fs.existsSync(path.join(cwd, 'ready')));
  child.kill(signal);
  const result = await ended;
  t.same(await left(), [], 'nothing is left');
  return result;
}

const NAMED = /interrupted while "spins" in fee\.test\.js was running/;

for (const [command, options] of [['locate'], ['slice', SLOW], ['switch'], ['diff', SLOW]]) {
  t.test(
    `${command} names the test that spins, and does not say that all is well`,
    { ...ON_LINUX, ...options },
    async (t) => {
      const cwd = project(suite(PASSES, ...SPINS));
      const { status, stdout, stderr } = await stopWhenReady(t, cwd, 'SIGTERM', command, ...TESTS);
      t.equal(status, 1);
      t.match(stderr, NAMED);
      t.notMatch(stdout + stderr, /no test (fails|ran)/i);
    },
  );
}

for (const runner of ['mocha', 'jest']) {
  t.test(`the failures before it are ranked, through npm and ${runner}`, { ...ON_LINUX, ...SLOW }, async (t) => {
    const scripts = { test: `${runner} fee.test.js` };
    const cwd = withModules({ ...suite(PASSES, FAILS, ...SPINS), 'package.json': JSON.stringify({ scripts }) });
    t.match(await stopWhenReady(t, cwd, 'SIGINT', 'locate', '--', 'npm', 'test'), {
      status: 0,
      stdout: /fee\.js:[23]/,
      stderr: NAMED,
    });
  });
}

for (const args of [['values', '--at', 'app.js:1:a'], ['stack'], ['locate']]) {
  t.test(`${args[0]} says that its program was stopped`, { ...ON_LINUX, ...SLOW }, async (t) => {
    const cwd = project({ 'app.js': ['const a = 1;', 'for (require("node:fs").writeFileSync("ready", ""); ; );'] });
    const { stderr } = await stopWhenReady(t, cwd, 'SIGINT', ...args, 'app.js');
    t.match(stderr, /warning: .*(stopped by SIGINT|command was interrupted)/);
  });
}

t.test('Ctrl-C while a test is traced keeps the ranking', ON_LINUX, async (t) => {
  const second =
    'if (fs.existsSync("once")) for (fs.writeFileSync("ready", ""); ; ) fs.statSync("."); fs.writeFileSync("once", "");';
  const result = await stopWhenReady(t, project(suite(second, PASSES, FAILS)), 'SIGINT', 'locate', ...TESTS);
  t.match(result, { status: 0, stdout: /fee\.js:[23]/, stderr: /Tracing was interrupted/ });
});

t.test('Ctrl-C while the project is copied keeps the ranking', ON_LINUX, async (t) => {
  const data = Array.from({ length: 3000 }, (_, i) => [`data/${i}`, '']);
  const { child, ended, left, hasCopy } = watched(
    project({ ...suite(PASSES, FAILS), ...Object.fromEntries(data) }),
    'locate',
    ...TESTS,
  );
  await until(hasCopy);
  child.kill('SIGINT');
  const { status, stdout, stderr } = await ended;
  t.match({ status, stdout }, { status: 0, stdout: /interrupted[^]*fee\.js:[23]/ });
  t.notMatch(stderr, /^(warning|error)/m);
  t.same(await left(), []);
});

t.test('Ctrl-C after the program has ended lets the slice be finished', ON_LINUX, async (t) => {
  const cwd = project({
    'app.js': ['let sum = 0;', 'for (let i = 0; i < 1e6; i++) sum += i;', 'console.log(sum, process.pid);'],
  });
  const { child, ended, left } = watched(cwd, 'slice', 'app.js', '--at', 'app.js:3:sum');
  const said = await new Promise((resolve) => child.stderr.once('data', resolve));
  await until(() => !fs.existsSync(`/proc/${parseInt(said.split(' ')[1])}`));
  child.kill('SIGINT');
  t.match(await ended, { stdout: /sum \+= i/ });
  t.same(await left(), []);
});

t.test('nothing is left even if whyslice is killed', ON_LINUX, async (t) => {
  const cwd = project(suite('test("spins", () => { for (fs.writeFileSync("ready", ""); ; ); });'));
  t.match(await stopWhenReady(t, cwd, 'SIGKILL', 'locate', ...TESTS), { status: 'SIGKILL' });
});

t.test('a closed standard error loses no answer', ON_LINUX, async (t) => {
  const { child, ended, left } = watched(project(suite(PASSES, FAILS)), 'locate', '--no-rerun', ...TESTS);
  child.stderr.destroy();
  t.match(await ended, { status: 0, stdout: /fee\.js:[23]/ });
  t.same(await left(), []);
});

t.test('a closed standard output ends the command quietly', ON_LINUX, async (t) => {
  const { child, ended, left } = watched(project({}), 'explore');
  child.stdout.destroy();
  t.match(await ended, { status: 0 });
  t.same(await left(), []);
});

t.test('an answer that finds no room is an error', ON_LINUX, async (t) => {
  const { status, stderr } = await shell(
    project({ 'app.js': 'const a = 1;' }),
    `node ${CLI} slice app.js --at app.js:1:a > /dev/full`,
  );
  t.match({ status, stderr }, { status: 2, stderr: /Cannot write to standard output: ENOSPC/ });
});

t.test('a command that only fails to exit is not waited for again', SLOW, async (t) => {
  // It gives up before the traced run's time would be over, and then says so.
  const lingers = 'setTimeout(() => fs.writeFileSync("waited", ""), 40_000);';
  const cwd = project(suite(PASSES, FAILS, lingers));
  const found = await locate({ cwd, command: ['node', 'fee.test.js'], timeout: 5, rerun: false, output: 'ignore' });
  t.match(found, { failures: [{ name: 'edge', sliced: true }], warnings: [{ code: 'timed-out', help: /server/ }] });
  t.notOk(fs.existsSync(path.join(cwd, 'waited')));
});

t.test('the library leaves no listener behind', async (t) => {
  const script = [
    `import { locate, slice } from ${JSON.stringify(path.resolve(CLI, '../../index.js'))};`,
    'const count = () => ["SIGINT", "SIGTERM", "SIGHUP", "exit"].map((name) => process.listenerCount(name)).join();',
    'const before = count(), options = { command: ["node", "fee.test.js"], output: "ignore", handleSignals: true };',
    'const stopped = await locate({ ...options, onPreliminary: () => void process.emit("SIGINT", "SIGINT") });',
    'await slice({ command: ["no-such-command"] }).catch(() => {});',
    'const next = await locate({ ...options, rerun: false });',
    'console.log(count() === before, stopped.reruns.ending, next.failures[0].sliced);',
  ];
  const cwd = project({ ...suite(PASSES, FAILS), 'use.mjs': script });
  t.match(await start(cwd, ['use.mjs']).ended, { status: 0, stdout: 'true interrupted true\n' });
});
