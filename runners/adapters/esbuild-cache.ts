// Up to Vite 7, esbuild strips the types of each file, which takes long on instrumented text. Its `transform` reads no
// file and has no plug-ins, so its result follows from its arguments, and is kept in whyslice's cache.
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { RUNTIME } from '../../trace/format.ts';
import type { Patch } from '../child/commonjs.ts';
import { entryFor, mayCache, readEntry, writeEntry } from './cache-entries.ts';

interface Esbuild {
  version: string;
  transform(input: unknown, options?: object): Promise<unknown>;
}

/** Its exports are getters that cannot be replaced. */
const UNLOCK = "\nmodule.exports = Object.defineProperty({ ...module.exports }, '__esModule', { value: true });";

let isOn = false;

/** Call it in Vitest's main process, before that loads Vite. */
export function cacheEsbuild(): void {
  isOn = mayCache;
}

function remember(esbuild: Esbuild): void {
  wrapMethod(esbuild, 'transform', (_, proceed, [input, options = {}]) => {
    // JSON does not tell one regular expression from another.
    const hasPattern = Object.values(options).some((value) => value instanceof RegExp);
    if (typeof input !== 'string' || !input.includes(RUNTIME) || hasPattern) return proceed();
    const file = entryFor(['esbuild', esbuild.version, options], input);
    const kept = readEntry(file);
    if (kept !== undefined) return Promise.resolve(kept);
    return (proceed() as Promise<unknown>).then((made) => (writeEntry(file, made), made));
  });
}

export const ESBUILD_PATCH: Patch = {
  path: /\/node_modules\/esbuild\/lib\/main\.js$/,
  source: (text) => (isOn ? text + UNLOCK : text),
  loaded(exports: Esbuild) {
    if (isOn && Object.getOwnPropertyDescriptor(exports, 'transform')?.writable) remember(exports);
  },
};
