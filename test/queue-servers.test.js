// The queue on the kinds of Redis that are hosted: behind TLS, in a cluster, with restricted users, and too old.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import t from 'tap';
import { CLI, project, start, whyslice } from './support/project.js';
import { freePort, saying, startCluster, startRedis } from './support/redis.js';
import { lacks, whyNot } from './support/tools.js';
import { SLOW } from './support/thorough.js';

const FILES = {
  'fee.js': ['exports.fee = (weight) => {', '  if (weight > 20) return 9;', '  return 5;', '};'],
  'fee.test.js': [
    'const { test } = require("node:test");',
    'test("edge", () => require("node:assert").equal(require("./fee.js").fee(20), 9));',
  ],
};
const COMMAND = ['--', 'node', 'fee.test.js'];
const NEEDS_REDIS = { skip: lacks('redis-server') };

async function isServed(t, url, env) {
  const worker = start(project(FILES), [CLI, 'worker', '--jobs', '1', '--queue', url, ...COMMAND], env);
  t.teardown(() => worker.child.kill('SIGKILL'));
  await saying(worker.child, /\(sources \w+\)/);
  const how = ['--technique', 'predswitch', '--format', 'json', '--budget', '120', '--queue', url];
  const { stdout, stderr } = await start(project(FILES), [CLI, 'locate', ...how, ...COMMAND], env).ended;
  t.match(JSON.parse(stdout).rankings.predswitch, [{ file: 'fee.js', line: 2, score: 1 }]);
  t.notMatch(stderr, /ran here/);
  worker.child.kill('SIGTERM');
  t.match(await worker.ended, { status: 0, stderr: /Stopped after [1-9]/ });
}

/** Passes each connection of `server` on to Redis, and gives the server's port. */
async function forward(t, server, event, redis, rewrite = (reply) => reply) {
  server.on(event, (near) => {
    const far = net.connect(redis.port, '127.0.0.1');
    near.pipe(far).on('data', (reply) => near.write(rewrite(reply.toString('latin1')), 'latin1'));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ])
      one.on('error', () => {}).on('close', () => other.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close());
  return server.address().port;
}

const refusalOf = (url) => whyslice(project(FILES), 'locate', '--queue', url, ...COMMAND);

t.test('a cluster, through a node that has none of the keys', { ...NEEDS_REDIS, ...SLOW }, async (t) => {
  const cluster = await startCluster('secret', project({}));
  t.teardown(cluster.kill);
  await isServed(t, cluster.url);
  t.match(await refusalOf(`${cluster.url}/2`), { status: 2, stderr: /Leave the `\/DB` out/ });
});

t.test('a cluster whose slots have no node', NEEDS_REDIS, async (t) => {
  const state = ['--cluster-config-file', path.join(project({}), 'nodes.conf'), '--cluster-port', await freePort()];
  const node = await startRedis('secret', '--cluster-enabled', 'yes', ...state);
  t.teardown(node.kill);
  t.match(await refusalOf(node.url), { status: 2, stderr: /its cluster is down/ });
});

t.test('a single server', { ...NEEDS_REDIS, ...SLOW }, async (t) => {
  const redis = await startRedis('secret', '--user', 'reader', 'on', '>word', '~*', '+@all', '-@scripting');
  t.teardown(redis.kill);

  const hasOpenssl = spawnSync('openssl', ['version']).status === 0;
  await t.test('behind a proxy that picks it by its TLS name', { skip: whyNot('openssl', hasOpenssl) }, async (t) => {
    const cwd = project({});
    const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost';
    spawnSync('openssl', request.split(' '), { cwd });
    const [key, cert] = ['key', 'cert'].map((name) => fs.readFileSync(path.join(cwd, name)));
    const proxy = tls.createServer();
    proxy.addContext('localhost', { key, cert });
    const url = `rediss://:secret@localhost:${await forward(t, proxy, 'secureConnection', redis)}`;
    await isServed(t, url, { NODE_EXTRA_CA_CERTS: path.join(cwd, 'cert') });
    t.match(await refusalOf(url), { status: 2, stderr: /self.signed certificate[^]*NODE_EXTRA_CA_CERTS/ });
  });

  await t.test('that says it is too old for BullMQ', async (t) => {
    const aged = (reply) => reply.replace(/(?<=redis_version:)\d+/, (major) => '4'.padEnd(major.length, '.'));
    const port = await forward(t, net.createServer(), 'connection', redis, aged);
    t.match(await refusalOf(`redis://:secret@127.0.0.1:${port}`), {
      status: 2,
      stderr: /it has version 4\.[^]*needs Redis 5/,
    });
  });

  t.match(
    await refusalOf(`redis://reader:word@127.0.0.1:${redis.port}`),
    { status: 2, stderr: /NOPERM[^]*Allow the user scripts/ },
    'with a user who may not run scripts',
  );
});
