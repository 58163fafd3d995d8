// Node 20 asks no hook about the imports of an ES module that `require` loads, which is how Mocha loads tests. It does
// open each of them through `fs`, so for that while, and for its loader alone, it gets an instrumented copy.
import fs from 'node:fs';
import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { apply } from '../../analysis/intrinsics.ts';
import { askToLoad, identity, isSelected, settings } from './client.ts';
import { stackHere } from './failure.ts';

const { writeFileSync } = fs;
const LOADER = /^\s*at getSourceSync \(node:internal\/modules\/esm\/load:/m;
let copies = 0;

function copyFor(url: unknown): string | undefined {
  const path = url instanceof URL && url.protocol === 'file:' ? fileURLToPath(url) : undefined;
  const loaded = path && isSelected(path) && LOADER.test(stackHere()) ? askToLoad(path, 'import') : null;
  if (loaded?.format !== 'module') return undefined;
  const copy = `${settings.directory}/${identity}-${copies++}.mjs`;
  writeFileSync(copy, loaded.code);
  return copy;
}

export function withImportsInstrumented<T>(load: () => T): T {
  if ('registerHooks' in Module) return load();
  const { openSync } = fs;
  const open = (fs.openSync = (path, ...rest) => apply(openSync, fs, [copyFor(path) ?? path, ...rest]));
  try {
    return load();
  } finally {
    if (fs.openSync === open) fs.openSync = openSync;
  }
}
