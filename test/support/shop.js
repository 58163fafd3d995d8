// A server with a bug: a quote with a coupon changes the item in the cache.
import fs from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT, start } from './project.js';

/** Starts it under `run`, with a window of this size. */
export async function openShop(window) {
  const cwd = project({ 'server.cjs': fs.readFileSync(path.join(ROOT, 'examples/shop/server.cjs')) });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));
  const temporary = project({});
  const args = [CLI, 'run', '--out', 't', '--keep-last', window, '--', process.execPath, 'server.cjs'];
  const { child, ended } = start(cwd, args, { PORT: '0', TMPDIR: temporary });
  const heard = (stream, pattern) =>
    new Promise((resolve, reject) => {
      stream.on('data', (text) => pattern.test(text) && resolve(pattern.exec(text)));
      ended.then(({ stderr }) => reject(new Error(stderr)));
    });
  const [origin] = await heard(child.stdout, /http:\S+/);
  return {
    ...{ cwd, temporary, child },
    get: async (route) => (await fetch(origin + route)).json(),
    snapshot() {
      child.kill('SIGUSR2');
      return heard(child.stderr, /Wrote t/);
    },
    close: () => (child.kill('SIGTERM'), ended),
  };
}
