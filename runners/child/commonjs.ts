// Hooks `require`.
import fs from 'node:fs';
import Module from 'node:module';
import paths from 'node:path';
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import {
  apply,
  includes,
  realProcess,
  replace,
  SafeMap,
  SafeSet,
  tail,
  type AnyFunction,
} from '../../analysis/intrinsics.ts';
import type { Runtime } from '../../analysis/runtime.ts';
import { matches } from '../../support/captured.ts';
import { isScriptFile, needsCompiler } from '../../support/file-kinds.ts';
import { slashed } from '../../support/places.ts';
import type { Loaded } from '../protocol.ts';
import { askToResolve, inProject, isSelected, orders, settings } from './client.ts';
import { compiledByWhyslice, forLoader, isUntransformed, nodeCompiles, wasCompiledByWhyslice } from './compilers.ts';
import { withImportsInstrumented } from './loader-reads.ts';

interface Internals {
  _extensions: Record<string, unknown>;
  _resolveFilename(request: string, parent?: { filename?: string | null }, ...rest: unknown[]): string;
  prototype: { load(path: string): void; _compile(text: string, path: string, format?: string): unknown };
}
const internals = Module as unknown as Internals;
const { extname } = paths;
const toBuffer = Buffer.from.bind(Buffer) as (text: string) => Buffer;

/** The file being loaded, until it starts to run. */
let pending: { path: string; loaded: Loaded; restore(): void } | undefined;

/**
 * A transformer of the user's, such as tsx or Babel, reads the file itself. For that one read it gets the instrumented
 * text. Patching reads for good would let a build step write instrumented code into the user's files.
 */
function intercept(path: string, loaded: Loaded): () => void {
  // eslint-disable-next-line whyslice/no-replaceable -- the program's other reads must go where they would have
  const { readFileSync } = fs;
  const reader = function (this: unknown, ...args: unknown[]): unknown {
    if (args[0] !== path) return apply(readFileSync as AnyFunction, this, args);
    return args[1] === undefined ? toBuffer(loaded.code) : loaded.code;
  };
  fs.readFileSync = reader as typeof readFileSync;
  const outer = pending;
  const restore = (): void => {
    if (fs.readFileSync === reader) fs.readFileSync = readFileSync;
    if (pending?.restore === restore) pending = outer;
  };
  pending = { path, loaded, restore };
  return restore;
}

/** A change to one module of a package, as it is loaded. */
export interface Patch {
  path: RegExp;
  source?(text: string): string;
  loaded?(exports: never, path: string): void;
}

function patchFor(patches: Patch[], path: string): Patch | undefined {
  for (let i = 0; i < patches.length; i++) if (matches(patches[i].path, slashed(path))) return patches[i];
  return undefined;
}

/** Whether a runner is about to load a file of tests that are not wanted. */
function isUnwanted(path: string, parent: { filename?: string } | null | undefined): boolean {
  const others = orders.only?.others;
  return (
    others !== undefined && includes(others, inProject(path)) && !(parent?.filename && isSelected(parent.filename))
  );
}

/** Node runs a file of any extension as JavaScript, unless a loader of the user's has taken that extension. */
const isCode = (path: string): boolean => isScriptFile(path) || internals._extensions[extname(path)] === undefined;

/** Its cache goes by a file's time. It would serve plain code to this run, and instrumented code to the user's next. */
const BABEL_REGISTER = /[\\/]node_modules[\\/]@babel[\\/]register[\\/]/;
const TYPESCRIPT_FORMAT = /typescript$/;
const MODULE_SYNTAX = /(?:^|[;}/])\s*(?:(?:import|export)(?:\s+\w|\s*[{*'"])|await\s)|import\.meta/m;

/** Where Node gives no format, it goes by the syntax. A wrong no costs only time. */
const isCommonJs = (text: string, format: string | undefined): boolean =>
  format === undefined ? !matches(MODULE_SYNTAX, text) : format === 'commonjs';

const loadedOnce = new SafeSet<string>();
const wrappers = new SafeMap<string, { text: string; run: AnyFunction }>();

/** A warm worker compiles each file once, and so keeps what V8 has learnt about its functions. */
function runAgain(compile: AnyFunction, module: { exports: unknown }, text: string, path: string): unknown {
  if (wrappers.get(path)?.text !== text) {
    const body = replace(/^\ufeff?#!/, text, '//');
    const wrapper = `return function(exports,require,module,__filename,__dirname){${body}\n}`;
    wrappers.set(path, { text, run: apply(compile, module, [wrapper, path]) as AnyFunction });
  }
  const given = apply(compile, module, [
    'return [this,exports,require,module,__filename,__dirname]',
    path,
  ]) as unknown[];
  return apply(wrappers.get(path)!.run, given[0], tail(given, 1));
}

export function hookRequire(runtime: Runtime, patches: Patch[]): void {
  const { load, _compile: compile } = internals.prototype;
  const { _resolveFilename: resolve } = internals;

  replaceMethod(internals.prototype, 'load', function (this: NodeJS.Module, path: string) {
    if (isUnwanted(path, this.parent)) return;
    if (matches(BABEL_REGISTER, path)) realProcess.env.BABEL_DISABLE_CACHE = '1';
    const loaded = isCode(path) ? forLoader(path) : null;
    const restore = loaded === null ? undefined : intercept(path, loaded);
    try {
      apply(load, this, [path]);
    } finally {
      restore?.();
    }
    if (restore !== undefined) runtime.tracer?.required(this.exports, inProject(path));
    patchFor(patches, path)?.loaded?.(this.exports as never, path);
  });

  replaceMethod(
    internals.prototype,
    '_compile',
    function (this: NodeJS.Module, text: string, path: string, format?: string) {
      if (pending?.path !== path) {
        const patched = patchFor(patches, path)?.source?.(text) ?? text;
        if (
          loadedOnce.has(path) &&
          settings.isWarm &&
          (wrappers.get(path)?.text === patched || isCommonJs(patched, format))
        )
          return runAgain(compile, this, patched, path);
        if (settings.isWarm) loadedOnce.add(path);
        return apply(compile, this, [patched, path, format]);
      }
      const { loaded: given, restore } = pending;
      restore();
      if (!isUntransformed(text, given)) return apply(compile, this, [text, path, format]);
      // After an `import`, Node has read the file already, so `text` may be the original.
      if (given.needsCompiling && matches(TYPESCRIPT_FORMAT, format ?? '') && nodeCompiles(path))
        return apply(compile, this, [given.code, path, format]);
      const loaded = given.needsCompiling ? compiledByWhyslice(path, 'require') : given;
      if (loaded === null) return apply(compile, this, [given.original, path, format]);
      if (settings.isWarm && loaded.format === 'commonjs' && loadedOnce.has(path))
        return runAgain(compile, this, loaded.code, path);
      loadedOnce.add(path);
      const args = [loaded.code, path, needsCompiler(path) ? loaded.format : format];
      return loaded.format === 'module'
        ? withImportsInstrumented(() => apply(compile, this, args))
        : apply(compile, this, args);
    },
  );

  replaceMethod(
    internals,
    '_resolveFilename',
    function (this: unknown, ...args: Parameters<Internals['_resolveFilename']>) {
      const from = args[1]?.filename;
      if (!from || !wasCompiledByWhyslice(from)) return apply(resolve, this, args);
      try {
        return apply(resolve, this, args);
      } catch (error) {
        const path = askToResolve(args[0], from);
        if (path === null) throw error;
        return path;
      }
    },
  );
}
