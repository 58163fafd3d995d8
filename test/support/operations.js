// Measures a command by the blocks of code that it runs, which V8 counts. Unlike time, that is the same on a busy machine.
import fs from 'node:fs';
import path from 'node:path';
import { CLI, project, start } from './project.js';

/** Runs whyslice. `counts` has, for each of its files, how many blocks ran there in all processes and threads. */
export async function operationsOf(cwd, args, env = {}) {
  const folder = path.join(project({}), 'coverage');
  const ended = await start(cwd, [CLI, ...args], { ...env, NODE_V8_COVERAGE: folder, WHYSLICE_CACHE: 'off' }).ended;
  const counts = new Map();
  for (const name of fs.readdirSync(folder)) {
    for (const { url, functions } of JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')).result) {
      const file = url.includes('/node_modules/') ? undefined : /\/dist\/(.*)/.exec(url)?.[1];
      const sum = functions.flatMap(({ ranges }) => ranges).reduce((all, { count }) => all + count, 0);
      if (file !== undefined) counts.set(file, (counts.get(file) ?? 0) + sum);
    }
  }
  return { ...ended, counts };
}
