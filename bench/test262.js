// Runs the `language` tests of test262, plain and in each mode.
// Usage: TEST262=/path/to/checkout node bench/test262.js [PATH-PATTERN] [MODE...]
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { table } from './support.js';
import { VARIANTS } from './test262/variants.js';

/** Some realms are never collected, so a worker is replaced after this many files. */
const BATCH = 600;
const STALL_MS = 60_000;
// The compilation cache would keep every realm alive.
const execArgv = ['--experimental-vm-modules', '--allow-natives-syntax', '--no-warnings', '--no-compilation-cache'];

if (!process.env.TEST262) throw new Error('Set TEST262 to a checkout of tc39/test262.');
const root = path.resolve(process.env.TEST262, 'test/language');
const [pattern = '', ...chosen] = process.argv.slice(2);
const modes = chosen.length > 0 ? chosen : Object.keys(VARIANTS);
const queue = fs
  .readdirSync(root, { recursive: true })
  .filter((name) => /(?<!_FIXTURE)\.js$/.test(name) && new RegExp(pattern).test(name))
  .sort();
const files = queue.length;
const results = [];

async function work() {
  while (queue.length > 0) {
    const worker = fork(path.join(import.meta.dirname, 'test262/worker.js'), modes, { execArgv });
    const messages = on(worker, 'message');
    const exited = once(worker, 'exit').then(() => []);
    for (let count = 0; count < BATCH && queue.length > 0; count++) {
      const name = queue.shift();
      const timer = setTimeout(() => worker.kill('SIGKILL'), STALL_MS);
      worker.send(path.join(root, name));
      const next = () => Promise.race([messages.next().then(({ value }) => value), exited]);
      // A test that brings down plain Node does not pass there.
      const [{ passesPlain } = {}] = await next();
      const [outcome] = await next();
      clearTimeout(timer);
      const failures = Object.fromEntries(modes.map((mode) => [mode, 'its worker crashed or stalled']));
      results.push({ name, ...(outcome ?? { passesPlain, failures: passesPlain ? failures : {} }) });
      for (const [mode, why] of Object.entries(results.at(-1).failures)) console.log(`${mode} ${name}: ${why}`);
      if (outcome === undefined) break;
    }
    worker.kill();
  }
}
await Promise.all(Array.from({ length: os.availableParallelism() }, work));

const passing = results.filter(({ passesPlain }) => passesPlain);
const share = (tests, mode) => {
  const passed = tests.filter(({ failures }) => !(mode in failures)).length;
  return `${passed} of ${tests.length}, ${((100 * passed) / tests.length).toFixed(2)}%`;
};
const valid = passing.filter(({ isInvalid }) => !isInvalid);
console.log(`Node ${process.version}: ${passing.length} of ${files} files pass plain`);
table(modes.map((mode) => [mode, { all: share(passing, mode), 'valid syntax': share(valid, mode) }]));
