// The scope manager, without its 120 files that list TypeScript's globals. whyslice asks for none of those, and loading
// them takes longer than instrumenting a small program.
import { createRequire, Module } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const main = require.resolve('@typescript-eslint/scope-manager');
const folder = path.dirname(main) + path.sep;

/** This copy is private, as a program that uses whyslice may use the whole package too. */
function loadWithoutGlobals(): unknown {
  const lists = path.join(folder, 'lib/index.js');
  require.cache[lists] = Object.assign(new Module(lists), { exports: { lib: new Map() }, loaded: true });
  try {
    return require(main);
  } finally {
    for (const file of Object.keys(require.cache)) if (file.startsWith(folder)) delete require.cache[file];
  }
}

export const { analyze } = (require.cache[main]?.exports ??
  loadWithoutGlobals()) as typeof import('@typescript-eslint/scope-manager');
