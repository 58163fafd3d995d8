// What the queue costs a job, and what a second worker gains, on a real bug. Needs redis-server, and Linux.
// Usage: node bench/queue.js [BUG]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { locate } from '../dist/index.js';
import { Consumer } from '../dist/runners/queue/consumer.js';
import { Dispatcher } from '../dist/runners/queue/dispatcher.js';
import { withLink } from '../dist/runners/queue/link.js';
import { CLI, project, start } from '../test/support/project.js';
import { saying, startRedis } from '../test/support/redis.js';
import { median, realBugs, round, table } from './support.js';

const TERMS = { hash: 'empty', version: '', seed: 1, files: [] };
const TASK = { type: 'on-passing', mutant: { file: 'a.js', span: [1, 2], digest: 'a' }, tests: ['a'.repeat(500)] };
const EMPTY_JOBS = 5000;
const IN_FLIGHT = 64;
const ROUNDS = 3;

if (process.send !== undefined)
  await withLink(process.argv[2], undefined, async (link) => {
    new Consumer(link, TERMS, IN_FLIGHT, async () => 0);
    await once(process, 'disconnect');
    process.exit();
  });

const redis = await startRedis('bench');

/** Of the main thread, which is the one that saturates. */
const cpuMsOf = (pid) => Number(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

/** For jobs that do nothing: the time of one alone, and the CPU time that each takes of the search and of Redis. */
async function costOfJob(link) {
  const worker = fork(import.meta.filename, [redis.url]);
  const dispatcher = new Dispatcher(link, TERMS);
  const pids = [process.pid, /process_id:(\d+)/.exec(await link.redis.info('server'))[1]];
  const alone = [];
  for (let i = 0; i < EMPTY_JOBS; i++) {
    const started = performance.now();
    await dispatcher.send(TASK);
    alone.push(performance.now() - started);
  }
  const before = pids.map(cpuMsOf);
  let left = EMPTY_JOBS;
  await Promise.all(
    Array.from({ length: IN_FLIGHT }, async () => {
      while (left-- > 0) await dispatcher.send(TASK);
    }),
  );
  const [search, server] = pids.map((pid, i) => (cpuMsOf(pid) - before[i]) / EMPTY_JOBS);
  worker.disconnect();
  await dispatcher.close();
  return { 'round trip': median(alone), 'CPU of the search': search, 'CPU of Redis': server };
}

process.argv[2] ??= 'minimist-1.1.2';
const [bug] = realBugs();

async function search(options) {
  let started;
  const { rankings } = await locate({
    values: false,
    cwd: bug.cwd,
    command: bug.command,
    output: 'ignore',
    technique: 'muse',
    mutants: 2,
    budget: 3600,
    ...options,
    onPreliminary: () => (started = performance.now()),
  });
  return { rankings, ms: performance.now() - started };
}

async function searchWith(count) {
  const workers = Array.from({ length: count }, () => {
    const cwd = project({});
    fs.cpSync(bug.cwd, cwd, { recursive: true, verbatimSymlinks: true });
    return start(cwd, [CLI, 'worker', '--queue', redis.url, '--jobs', '1', '--', ...bug.command]);
  });
  await Promise.all(workers.map(({ child }) => saying(child, /Waiting for jobs/)));
  const found = await search({ queue: redis.url });
  const stopped = await Promise.all(workers.map(({ child, ended }) => (child.kill(), ended)));
  return { ...found, jobs: stopped.reduce((sum, { stderr }) => sum + Number(/after (\d+) job/.exec(stderr)[1]), 0) };
}

const WAYS = {
  'local, 1 lane': () => search({ jobs: 1 }),
  'local, 2 lanes': () => search({ jobs: 2 }),
  '1 worker': () => searchWith(1),
  '2 workers': () => searchWith(2),
};
const runs = Object.fromEntries(Object.keys(WAYS).map((name) => [name, []]));
for (let turn = 0; turn < ROUNDS; turn++) for (const [name, run] of Object.entries(WAYS)) runs[name].push(await run());

const best = (name) => Math.min(...runs[name].map(({ ms }) => ms));
const [{ rankings }] = runs['local, 1 lane'];
table(
  Object.keys(WAYS).map((name) => [
    name,
    {
      'time against 1 lane': Number((best(name) / best('local, 1 lane')).toFixed(2)),
      'same ranking': runs[name].every((run) => isDeepStrictEqual(run.rankings, rankings)),
    },
  ]),
);

const [{ jobs }] = runs['1 worker'];
const jobMs = best('local, 1 lane') / jobs;
console.log(`${bug.id}: ${jobs} jobs, of ${round(jobMs)} ms each in one lane`);
const costs = Object.entries(await withLink(redis.url, undefined, costOfJob));
table(costs.map(([name, ms]) => [name, { ms: Number(ms.toFixed(3)), 'times in one job': Math.round(jobMs / ms) }]));
await redis.kill();
