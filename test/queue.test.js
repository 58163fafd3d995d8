// Re-runs on workers that share a real Redis, and searches that go on where they were cut short.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { isTask } from '../dist/ranking/reruns/tasks.js';
import { addressOf, withoutPasswords } from '../dist/runners/queue/address.js';
import { CLI, project, ROOT, start, whyslice } from './support/project.js';
import { freePort, saying, startRedis } from './support/redis.js';
import { contentsOf } from './support/runners.js';
import { lacks } from './support/tools.js';
import { SLOW } from './support/thorough.js';

const PASSWORD = 'z@qx7/2';
const SECRET = /qx7/;
const FILES = {
  'fee.js': [
    'exports.fee = function fee(weight, isExpress) {',
    '  let price = 5;',
    '  if (weight > 20) price = price + 4;',
    '  if (weight > 50) price = price * 2;',
    '  const extra = isExpress ? 3 : 0;',
    '  price = price + extra;',
    '  const cents = price * 100;',
    '  return cents / 100;',
    '};',
  ],
  'fee.test.js': [
    'const { test } = require("node:test");',
    'const { equal } = require("node:assert");',
    'const { fee } = require("./fee.js");',
    'test("light", () => equal(fee(1), 5));',
    'test("heavy", () => equal(fee(60, true), 21));',
    'test("edge", () => equal(fee(20), 9));',
  ],
};
const COMMAND = ['--', 'node', 'fee.test.js'];
const LOCATE = [
  CLI,
  'locate',
  '--technique',
  'muse,predswitch',
  '--mutants',
  '4',
  '--format',
  'json',
  '--budget',
  '300',
];

const answerOf = ({ stdout }) => JSON.parse(stdout);
const local = answerOf(await start(project(FILES), [...LOCATE, ...COMMAND]).ended);

async function until(isSo) {
  while (!(await isSo())) await sleep(5);
}

/** How many results the journal in this folder has. */
const journalled = (cache) =>
  fs
    .readdirSync(cache)
    .filter((name) => name.startsWith('search-'))
    .reduce((sum, name) => sum + fs.readFileSync(path.join(cache, name), 'utf8').split('\n').length - 1, 0);

t.test('the search that the others are compared with finds the fault', async (t) => {
  t.match(local, { reruns: { ending: 'exhausted' } });
  t.match(local.rankings.predswitch, [{ line: 3, score: 1 }]);
  t.ok(local.reruns.mutants > 20);
});

t.test('a search that was cut short', SLOW, async (t) => {
  const [cwd, cache] = [project(FILES), project({})];
  const search = (...more) =>
    start(cwd, [...LOCATE, ...more, ...COMMAND], { WHYSLICE_CACHE: cache, TMPDIR: project({}) });
  async function cutShort(signal, ...more) {
    const { child, ended } = search(...more);
    await saying(child, /real/);
    const before = journalled(cache);
    await until(() => journalled(cache) >= before + 8);
    child.kill(signal);
    return ended;
  }

  await cutShort('SIGKILL');
  const [journal] = fs.readdirSync(cache).filter((name) => name.startsWith('search-'));
  fs.appendFileSync(path.join(cache, journal), '\n["torn",');
  t.match(answerOf(await cutShort('SIGINT')).reruns, { ending: 'interrupted', resumed: Number });
  const [kept, text] = [journalled(cache) - 1, fs.readFileSync(path.join(cache, journal))];

  const { reruns, ...rest } = answerOf(await search().ended);
  t.equal(reruns.resumed, kept, 'runs nothing twice');
  t.same({ ...rest, reruns }, { ...local, reruns: { ...local.reruns, resumed: kept } }, 'and ends as one that was not');
  t.equal(journalled(cache), 0, 'a whole search leaves no journal');

  fs.writeFileSync(path.join(cache, journal), text);
  t.notOk(answerOf(await cutShort('SIGINT', '--no-resume')).reruns.resumed, '--no-resume starts afresh');
  fs.appendFileSync(path.join(cwd, 'fee.js'), '// edited\n');
  t.notOk(answerOf(await cutShort('SIGINT')).reruns.resumed, 'and so does a search of other sources');
});

t.test('addresses', async (t) => {
  t.match(addressOf('rediss://me:a%2Fb@[::1]:7000/2'), {
    name: 'rediss://[::1]:7000/2',
    options: { host: '::1', port: 7000, db: 2, username: 'me', password: 'a/b', tls: {} },
  });
  t.equal(withoutPasswords('at redis://a:1 now'), 'at redis://a:1 now');
  const cwd = project(FILES);
  const closed = `redis://:zqx7@127.0.0.1:${await freePort()}`;
  for (const [args, why] of [
    [['locate', '--queue', closed, ...COMMAND], /Cannot use Redis at redis:\/\/127.0.0.1:\d+: .*ECONNREFUSED/],
    [['worker', '--queue', closed.replace('zq', 'z/q'), ...COMMAND], /not the URL of a Redis server/],
    [['worker', '--queue', closed.replace('redis://', ''), ...COMMAND], /not the URL of a Redis server/],
    [['locate', `--qeue=${closed}`, ...COMMAND], /unknown option '--qeue=redis:\/\/\*\*\*@127/],
    [['locate', closed, ...COMMAND], /Both a program and a command/],
    [['locate', closed], /There is no file redis:\/\/\*\*\*@127/],
  ]) {
    const { status, stdout, stderr } = await whyslice(cwd, ...args);
    t.match({ status, stderr }, { status: 2, stderr: why });
    t.notMatch(stdout + stderr, SECRET);
  }
});

t.test('without BullMQ only the queue is missing', async (t) => {
  const home = project({ 'package.json': fs.readFileSync(path.join(ROOT, 'package.json')) });
  fs.cpSync(path.join(ROOT, 'dist'), path.join(home, 'dist'), { recursive: true });
  fs.mkdirSync(path.join(home, 'node_modules'));
  for (const name of fs.readdirSync(path.join(ROOT, 'node_modules')).filter((each) => !/^(bullmq|ioredis)$/.test(each)))
    fs.symlinkSync(path.join(ROOT, 'node_modules', name), path.join(home, 'node_modules', name));
  const locate = (...args) =>
    start(project(FILES), [path.join(home, 'dist/cli/main.js'), 'locate', ...args, ...COMMAND]).ended;
  t.match(await locate('--queue', `redis://127.0.0.1:${await freePort()}`), {
    status: 2,
    stderr: /npm install bullmq ioredis/,
  });
  t.match(await locate('--mutants', '1'), { status: 0, stdout: /fee.js:3/ });
});

t.test('a task has no room for code', async (t) => {
  const task = { type: 'on-passing', mutant: { file: 'a.js', span: [1, 2], digest: 'ab' }, tests: ['a'] };
  t.ok(isTask(task));
  t.notOk(isTask({ ...task, command: ['node', 'a.js'] }));
  t.notOk(isTask({ ...task, mutant: { ...task.mutant, text: 'a()' } }));
  t.notOk(isTask({ ...task, mutant: { ...task.mutant, span: ['1', 2] } }));
});

t.test('with Redis', { skip: lacks('redis-server'), ...SLOW }, async (t) => {
  const { Queue, QueueEvents } = await import('bullmq');
  const redis = await startRedis(PASSWORD);
  t.teardown(redis.kill);

  async function worker(t, files = FILES, env = {}) {
    const cwd = project(files);
    const args = [CLI, 'worker', '--jobs', '1', ...COMMAND];
    const { child, ended } = start(cwd, args, { WHYSLICE_QUEUE: redis.url, TMPDIR: project({}), ...env });
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    t.teardown(() => (child.kill('SIGTERM'), ended));
    await saying(child, /\(sources \w+\)/);
    return { cwd, child, hash: /sources (\w+)/.exec(said)[1], stop: () => (child.kill('SIGTERM'), ended) };
  }
  const search = (env, ...more) => start(project(FILES), [...LOCATE, '--queue', redis.url, ...more, ...COMMAND], env);

  function queueOf(t, hash) {
    const options = { prefix: 'whyslice', connection: { host: '127.0.0.1', port: redis.port, password: PASSWORD } };
    const ends = [new Queue(hash, options), new QueueEvents(hash, { ...options, lastEventId: '0-0' })];
    for (const end of ends) t.teardown(() => end.on('error', () => {}).close());
    return ends.map((end) => end.on('error', () => {}));
  }

  await t.test('three workers, of which one is killed, and a restart of Redis give the local ranking', async (t) => {
    const workers = await Promise.all([worker(t), worker(t), worker(t)]);
    const [doomed, ...others] = workers;
    const [queue, events] = queueOf(t, doomed.hash);
    const cache = project({});
    // With the others stopped, the job that is active is the doomed worker's.
    for (const { child } of others) child.kill('SIGSTOP');
    const { child, ended } = search({ WHYSLICE_CACHE: cache });
    await until(() => journalled(cache) >= 2);
    await until(async () => {
      doomed.child.kill('SIGSTOP');
      return (await queue.getActiveCount()) > 0 || !doomed.child.kill('SIGCONT');
    });
    doomed.child.kill('SIGKILL');
    const stalled = new Promise((resolve) => events.once('stalled', resolve));
    for (const { child } of others) child.kill('SIGCONT');
    t.ok(await stalled, "the killed worker's job goes back");

    for (const { child } of others) child.kill('SIGSTOP');
    await Promise.all([saying(child, /is gone/), redis.kill()]);
    await redis.start();
    for (const { child } of others) child.kill('SIGCONT');

    const result = await ended;
    t.same(answerOf(result), local);
    t.match(result.stderr, /is back/);
    t.notMatch(result.stderr, /ran here/, 'the workers did all');
    const stopped = await Promise.all(others.map(({ stop }) => stop()));
    for (const each of stopped) t.match(each, { status: 0, stderr: /Stopped after [1-9]\d* jobs?/ });
    t.notMatch(JSON.stringify([result, stopped]), SECRET);
    for (const { cwd } of workers) t.same(contentsOf(cwd), contentsOf(project(FILES)));
  });

  await t.test('a worker refuses jobs for other sources, until its checkout has them', async (t) => {
    const { cwd, child: behind, stop } = await worker(t, { ...FILES, 'fee.js': ['// older', ...FILES['fee.js']] });
    const { child, ended } = search();
    await Promise.all([
      saying(behind, /Refusing the jobs .* fee.js differs/),
      saying(child, /refuses these jobs.* fee.js differs[^]*Waiting for a worker/),
    ]);
    const renewed = saying(behind, /fee.js has changed/);
    fs.copyFileSync(path.join(project(FILES), 'fee.js'), path.join(cwd, 'fee.js'));
    await renewed;
    t.same(answerOf(await ended), local);
    t.match(await stop(), { status: 0 });
  });

  await t.test('a worker refuses what is no task of its own', async (t) => {
    const { hash } = await worker(t);
    const [queue, events] = queueOf(t, hash);
    const ask = async (data) => (await queue.add('task', data)).waitUntilFinished(events);
    const task = { type: 'on-passing', mutant: { file: 'fee.js', span: [1, 2], digest: 'ab' }, tests: ['a'] };
    t.match(await ask({ sources: 'other', task }), { type: 'refused', why: /hash/ });
    t.match(await ask({ sources: hash, task: { ...task, command: ['node', '-v'] } }), { why: /no flip or mutant/ });
    t.match(await ask({ sources: hash, task: { ...task, mutant: { ...task.mutant, file: 'package.json' } } }), {
      why: /did not load/,
    });
    t.match(await ask({ sources: hash, task }), { why: /no failing test ran that part/ });
  });

  await t.test('what a worker cannot do is done by the search', SLOW, async (t) => {
    const files = {
      ...FILES,
      'fee.test.js': [...FILES['fee.test.js'], 'test("here", () => equal(process.env.ELSEWHERE, undefined, fee(21)));'],
    };
    await worker(t, files, { ELSEWHERE: 'yes' });
    const locate = (...args) =>
      start(project(files), [
        CLI,
        'locate',
        '--technique',
        'metallaxis',
        '--mutants',
        '1',
        '--format',
        'json',
        ...args,
        ...COMMAND,
      ]).ended;
    const result = await locate('--queue', redis.url);
    t.match(result.stderr, /jobs? ran here, because a worker could not: "here" did not pass there/);
    t.same(answerOf(result), answerOf(await locate()));
  });

  await t.test('with no worker, or the wrong password, it says so', SLOW, async (t) => {
    const alone = await search({}, '--budget', '4').ended;
    t.match(alone.stderr, /No worker did any job/);
    t.match(answerOf(alone).reruns, { ending: 'budget', mutants: 0 });
    const denied = await whyslice(project(FILES), 'worker', '--queue', redis.url.replace('%2F2', '3'), ...COMMAND);
    t.match(denied, { status: 2, stderr: /refuses the user or the password/ });
    t.notMatch(denied.stderr, SECRET);
  });
});
