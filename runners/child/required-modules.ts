// Node 20 asks no hook about the imports of an ES module that `require` loads, which is how Mocha loads tests. It does
// open each of them through `fs`, so for that while, and for its loader alone, it gets an instrumented copy.
import fs from 'node:fs';
import Module from 'node:module';
import urls from 'node:url';
import { apply, getPrototypeOf, getterOf, isObject, matches } from '../../analysis/intrinsics.ts';
import { askToLoad, identity, isSelected, settings } from './client.ts';
import { stackHere } from './failure.ts';
import { isFoldedByNode } from './packages.ts';
import { writeText } from './real-files.ts';

const { fileURLToPath } = urls;
const URL_PROTOTYPE = URL.prototype;
const protocolOf = getterOf<string>(URL_PROTOTYPE, 'protocol');
const LOADER = /^\s*at getSourceSync \(node:internal\/modules\/esm\/load:/m;
let copies = 0;

function copyFor(url: unknown): string | undefined {
  const isFile = isObject(url) && getPrototypeOf(url) === URL_PROTOTYPE && protocolOf(url) === 'file:';
  const path = isFile ? fileURLToPath(url as URL) : undefined;
  const loaded =
    path && (isFoldedByNode(path) || isSelected(path)) && matches(LOADER, stackHere())
      ? askToLoad(path, 'import')
      : null;
  if (loaded?.format !== 'module') return undefined;
  const copy = `${settings.directory}/${identity}-${copies++}.mjs`;
  writeText(copy, loaded.code);
  return copy;
}

export function withImportsInstrumented<T>(load: () => T): T {
  if ('registerHooks' in Module) return load();
  // eslint-disable-next-line whyslice/no-replaceable -- the program's own calls must go where they would have
  const { openSync } = fs;
  const open = (fs.openSync = (...args) => {
    args[0] = copyFor(args[0]) ?? args[0];
    return apply(openSync, fs, args);
  });
  try {
    return load();
  } finally {
    if (fs.openSync === open) fs.openSync = openSync;
  }
}
