// Loads the user's analyses into this thread, ahead of the program.
import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import util from 'node:util';
import { compileFunction } from 'node:vm';
import { isMainThread } from 'node:worker_threads';
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import type { Analysis } from '../../analysis/hooks/api.ts';
import { addAnalysis, HOOK_NAMES } from '../../analysis/hooks/hooks.ts';
import { apply, getPrototypeOf, isObject, matches } from '../../analysis/intrinsics.ts';
import { jalangiHooks } from '../../analysis/jalangi/callbacks.ts';
import { sandbox } from '../../analysis/jalangi/sandbox.ts';
import { nearest } from '../../support/nearest.ts';
import { ask, leavingPlain, settings } from './client.ts';
import { writeSync } from './real-files.ts';

const exit = (process as unknown as { reallyExit(code: number): never }).reallyExit?.bind(process) ?? process.exit;
const { inspect } = util;
const STACK_OVERFLOW = RangeError.prototype;
const FAULT = 2;

/** The program must not catch what an analysis has done wrong, so the run ends here. */
function refuse(file: string, message: string, help: string, error?: unknown): never {
  if (error !== undefined) writeSync(2, `${inspect(error)}\n`);
  ask('refuse', { problem: { code: 'bad-analysis', message, place: { file }, help } });
  return exit(FAULT);
}

/**
 * Jalangi2's analyses are sloppy scripts, whatever their package says.
 * @startup
 */
function runAsCommonJs(file: string, text: string): void {
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: createRequire(file),
    __filename: file,
    __dirname: path.dirname(file),
  };
  apply(compileFunction(text, Object.keys(scope), { filename: file }), module.exports, Object.values(scope));
}

function checked(file: string, exported: unknown): Analysis {
  const analysis = ((exported as { default?: unknown } | undefined)?.default ?? exported ?? {}) as Record<
    string,
    unknown
  >;
  for (const name of Object.keys(analysis)) {
    const [near] = HOOK_NAMES.includes(name as never)
      ? []
      : nearest(name, HOOK_NAMES).filter((hook) => !(hook in analysis));
    if (near?.toLowerCase() === name.toLowerCase())
      refuse(file, `There is no hook \`${name}\``, `Did you mean \`${near}\`?`);
  }
  if (!HOOK_NAMES.some((name) => typeof analysis[name] === 'function')) {
    const help = 'Export an object with hooks such as `call` or `write`, or set `J$.analysis`; see docs/analyses.md.';
    refuse(file, 'The analysis has no hook', help);
  }
  return analysis;
}

/** Nothing for one of Jalangi2's, which adds itself to `J$`. */
function load(file: string): Analysis | undefined {
  try {
    const text = readFileSync(file, 'utf8');
    if (!/\bJ\$(?![\w$])/.test(text)) return checked(file, leavingPlain(createRequire(file), file));
    if (!('J$' in globalThis))
      Object.defineProperty(globalThis, 'J$', { value: sandbox, writable: true, configurable: true });
    leavingPlain(runAsCommonJs, file, text);
    return undefined;
  } catch (error) {
    return refuse(file, 'The analysis failed as it was loaded', 'Its error is above.', error);
  }
}

/** @startup */
export function loadAnalyses(): void {
  const { files, parameters } = settings.analyses!;
  Object.assign(sandbox.initParams, parameters);
  const loaded = files.map((file) => ({ file, analysis: load(file) }));
  const faultOf = (file: string) => (error: unknown, hook: string) => {
    // The program's stack may run out in any frame.
    if (isObject(error) && getPrototypeOf(error) === STACK_OVERFLOW && matches(/call stack/, (error as Error).message))
      throw error;
    refuse(file, `The analysis failed in its hook \`${hook}\``, 'Its error is above.', error);
  };
  // All of Jalangi2's are one analysis, whose errors reach the program as they do there.
  const all = loaded.filter(({ analysis }, i) => analysis ?? loaded.findIndex((each) => !each.analysis) === i);
  const waits = all.flatMap(({ file, analysis }) => {
    addAnalysis(analysis ?? jalangiHooks, analysis && faultOf(file));
    try {
      return (
        (analysis ?? jalangiHooks).start?.({ parameters })?.catch?.((error) => faultOf(file)(error, 'start')) ?? []
      );
    } catch (error) {
      return faultOf(file)(error, 'start') ?? [];
    }
  });
  if (waits.length === 0 || !isMainThread) return;
  const { runMain } = Module;
  replaceMethod(Module, 'runMain', function (this: unknown, ...args: unknown[]) {
    // Outside the promise, an error of the program's is an uncaught one.
    // eslint-disable-next-line whyslice/no-replaceable -- this is what starts the program
    void Promise.all(waits).then(() => setImmediate(() => apply(runMain, this, args)));
  });
}
