// A redis-server of the test's own, on loopback, which keeps nothing on disk.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Resolves once the process has written this, from now on. */
export function saying(child, pattern, stream = 'stderr') {
  return new Promise((resolve, reject) => {
    let text = '';
    child[stream].on('data', (more) => pattern.test((text += more)) && resolve());
    child.on('error', reject).on('close', () => reject(new Error(`It ended without ${pattern}:\n${text}`)));
  });
}

export async function startRedis(password) {
  const port = await freePort();
  const options = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--requirepass', password];
  let child;
  const redis = {
    port,
    url: `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    start: () => saying((child = spawn('redis-server', options, { cwd: os.tmpdir() })), /Ready to accept/, 'stdout'),
    kill: () => child.kill('SIGKILL') && once(child, 'close'),
  };
  process.on('exit', () => child.kill('SIGKILL'));
  await redis.start();
  return redis;
}
