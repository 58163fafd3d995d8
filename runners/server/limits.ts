// What is too large or too deep to instrument. Such a file runs plain, with a warning.
import { spawnSync } from 'node:child_process';
import { refuse } from '../../support/problem.ts';
import type { Loaded } from '../protocol.ts';

/** Instrumented text is eight times as long, and making it takes 250 times the file's size in memory. */
const MOST_MEGABYTES = 24;
/** No file that is less deep than this has overflowed Node's parser. */
const SHALLOW = 100;
/** Node's own stack, less what is in use as a module is loaded. */
const PLAIN_STACK = ['--stack-size=900'];

export function checkSize(text: string): void {
  if (text.length <= MOST_MEGABYTES * 2 ** 20) return;
  refuse('too-large', `It is larger than ${MOST_MEGABYTES} MB`);
}

/** A larger file of a package is a compiler or a bundle of data, which would take long to fold and tell little. */
const MOST_PACKAGE_MEGABYTES = 2;
const MOST_FOLDED_MEGABYTES = 12;
/** The code that Emscripten writes around a module has this. Each of its many calls would have the module's memory searched. */
const EMSCRIPTEN = 'new WebAssembly.RuntimeError(';

/** Counts the text of the packages that one run folds. */
export class PackageBudget {
  #left = MOST_FOLDED_MEGABYTES * 2 ** 20;

  take(text: string): void {
    if (text.includes(EMSCRIPTEN)) refuse('too-large', 'It works on the whole memory of a WebAssembly module');
    if (text.length > Math.min(this.#left, MOST_PACKAGE_MEGABYTES * 2 ** 20))
      refuse('too-large', 'It is too large to fold');
    this.#left -= text.length;
  }
}

/** Probes deepen the nesting. Only Node can tell whether it still fits the stack that `options` give the program. */
export function checkNesting({ code, format }: Loaded, depth: number, options: string[]): void {
  if (depth <= SHALLOW) return;
  const stack = options.filter((option) => option.startsWith('--stack-size='));
  const args = [...(stack.length > 0 ? stack : PLAIN_STACK), `--input-type=${format}`, '--check'];
  const { stderr } = spawnSync(process.execPath, args, { input: code, env: {}, maxBuffer: Infinity });
  if (!/^RangeError: Maximum call stack/m.test(stderr?.toString('latin1', Math.max(stderr.length - 4096, 0)))) return;
  refuse('too-large', `It nests ${depth} levels deep, which is too deep with probes in it`);
}
