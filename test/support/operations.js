// Measures a command by the blocks of code that it runs, which V8 counts. Unlike time, that is the same on a busy machine.
import fs from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT, start } from './project.js';

/** Gives the module at an offset of a built file. In a bundle, a comment names each module before its code. */
function modulesIn(file) {
  const heads = [...fs.readFileSync(path.join(ROOT, 'dist', file), 'utf8').matchAll(/^\/\/ dist\/(.*)/gm)];
  return (offset) => heads.findLast(({ index }) => index < offset)?.[1] ?? file;
}

/** Runs whyslice. `counts` has, for each of its files, how many blocks ran there in all processes and threads. */
export async function operationsOf(cwd, args, env = {}) {
  const folder = path.join(project({}), 'coverage');
  const ended = await start(cwd, [CLI, ...args], { ...env, NODE_V8_COVERAGE: folder, WHYSLICE_CACHE: 'off' }).ended;
  const counts = new Map();
  for (const name of fs.readdirSync(folder)) {
    for (const { url, functions } of JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')).result) {
      const file = url.includes('/node_modules/') ? undefined : /\/dist\/(.*)/.exec(url)?.[1];
      if (file === undefined) continue;
      const moduleAt = modulesIn(file);
      for (const { startOffset, count } of functions.flatMap(({ ranges }) => ranges)) {
        const module = moduleAt(startOffset);
        counts.set(module, (counts.get(module) ?? 0) + count);
      }
    }
  }
  return { ...ended, counts };
}
