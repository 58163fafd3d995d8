// Node 20's loader of ES modules reads each file through `fs`. Where no import hook is asked, that read, and no other,
// gets the instrumented text.
import fs from 'node:fs';
import Module from 'node:module';
import urls from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { apply, getPrototypeOf, getterOf, isObject, matches } from '../../analysis/intrinsics.ts';
import { isScriptFile } from '../../support/file-kinds.ts';
import { askToLoad, identity, isSelected, settings } from './client.ts';
import { compiledByWhyslice, forLoader } from './compilers.ts';
import { stackHere } from './failure.ts';
import { isFoldedByNode } from './packages.ts';
import { writeText } from './real-files.ts';

const { fileURLToPath } = urls;
const URL_PROTOTYPE = URL.prototype;
const protocolOf = getterOf<string>(URL_PROTOTYPE, 'protocol');
const resolved = Promise.resolve.bind(Promise) as <T>(value: T) => Promise<T>;
const REQUIRING = /^\s*at getSourceSync \(node:internal\/modules\/esm\/load:/m;
const IMPORTING = /^\s*at getSource \(node:internal\/modules\/esm\/load:/m;
let copies = 0;

/** Nothing unless it is a file to instrument, and `reader` matches the stack. */
function pathRead(url: unknown, reader: RegExp): string | undefined {
  if (!isObject(url) || getPrototypeOf(url) !== URL_PROTOTYPE || protocolOf(url) !== 'file:') return undefined;
  const path = fileURLToPath(url as URL);
  return (isFoldedByNode(path) || isSelected(path)) && matches(reader, stackHere()) ? path : undefined;
}

function copyFor(url: unknown): string | undefined {
  const path = pathRead(url, REQUIRING);
  const loaded = path === undefined ? null : askToLoad(path, 'import');
  if (loaded?.format !== 'module') return undefined;
  const copy = `${settings.directory}/${identity}-${copies++}.mjs`;
  writeText(copy, loaded.code);
  return copy;
}

/** No hook is asked about the imports of an ES module that `require` loads, which is how Mocha loads tests. */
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

/**
 * For a thread without import hooks. Once it has some, the loader reads in their thread, and no longer comes here.
 * @startup
 */
export function instrumentImports(): void {
  wrapMethod(fs.promises, 'readFile', (_, proceed, args) => {
    const path = pathRead(args[0], IMPORTING);
    const given = path !== undefined && isScriptFile(path) ? forLoader(path) : null;
    const loaded = given?.needsCompiling ? compiledByWhyslice(path!, 'import') : given;
    // The CommonJS loader reads the file again, and has hooks of its own.
    return loaded?.format === 'module' ? resolved(loaded.code) : proceed();
  });
}
